package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Handlers.*;
import static dev.clarion.suite.rig.Rig.*;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.Mailbox;
import dev.clarion.driver.DriverThreads;
import dev.clarion.driver.Pose;
import dev.clarion.driver.Setting;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Rig;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.lwjgl.opencl.CLMem;

/** Random orders of register, fire, fail, release and destroy give what the {@link Model} says. */
class RandomOrderTest extends ScriptedTest {
    private static final int STEPS = 400;
    /** AMD is left out, since the model releases queues behind user events that it still holds. */
    private static final Pose[] POSES = EnumSet.complementOf(EnumSet.of(Pose.AMD)).toArray(new Pose[0]);

    private final Mailbox mailbox = new Mailbox();
    private final List<Model> contexts = new ArrayList<>();
    private final AtomicInteger liveDestructors = new AtomicInteger();
    private Random random;
    private Rig current;
    private Model model;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("suite.seeds", 32));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void followsTheModel(int seed) {
        random = new Random(seed);
        // The seed's low bits choose the driver, so that 32 seeds meet every mix.
        Setting.OPENCL_3.set(seed & 1);
        Setting.EXTRA_FIRINGS.set(seed >> 1 & 1);
        POSES[(seed >> 2) % POSES.length].take();
        newContext();
        List<Runnable> actions = actions();
        for (int step = 0; step < STEPS; step++) {
            actions.get(random.nextInt(actions.size())).run();
            model.assertNothingWrongSoFar();
        }
        model.destroy();
        finishCommands(CL_COMPLETE);
        // Work behind an abandoned event is the driver's to end.
        DriverThreads.cancelAll();
        Await.until("every handler", () -> mailbox.drain() == 0 && contexts.stream().allMatch(Model::allWereHeard));
        mailbox.close();
        DriverThreads.cancelAll();
        census.assertCollected();
        contexts.forEach(Model::assertNothingWrongSoFar);
        assertEquals(0, liveDestructors.get());
    }

    private List<Runnable> actions() {
        return asList(
                () -> model.newUserEvent(),
                () -> model.newCommand(null),
                () -> withAny(Model.Event::isUser, gate -> model.newCommand(gate)),
                () -> withAny(event -> true, event -> listen(event.real, census.watch(onEvent(event.newHandler())))),
                () -> withAny(event -> true, event -> mailbox.onComplete(event.real, census.watch(event.newHandler()))),
                () -> withAny(Model.Event::isUnsetUserEvent, event -> event.set(anyOutcome())),
                () -> withAny(event -> true, Model.Event::retain),
                () -> withAny(event -> true, Model.Event::release),
                () -> withAny(event -> true, Model.Event::release),
                () -> rarely(() -> withAny(event -> !event.isUser(), Model.Event::releaseQueue)),
                () -> rarely(() -> finishCommands(anyOutcome())),
                () -> rarely(mailbox::drain),
                this::newBuffer,
                () -> rarely(() -> {
                    model.destroy();
                    newContext();
                }));
    }

    private void newContext() {
        current = newRig(null);
        model = new Model(current);
        contexts.add(model);
        if (random.nextInt(4) == 0) mailbox.route(current.context);
    }

    private void newBuffer() {
        CLMem buffer = current.buffer(8);
        liveDestructors.incrementAndGet();
        check(clSetMemObjectDestructorCallback(
                buffer, census.watch(onDestroy(at -> liveDestructors.decrementAndGet()))));
        if (random.nextBoolean()) check(clReleaseMemObject(buffer));
    }

    private void finishCommands(int outcome) {
        contexts.forEach(context -> context.finishCommands(outcome));
        driver.finish(outcome);
        driver.await();
    }

    private void withAny(Predicate<Model.Event> condition, Consumer<Model.Event> action) {
        List<Model.Event> candidates = model.held(condition);
        if (!candidates.isEmpty()) action.accept(candidates.get(random.nextInt(candidates.size())));
    }

    private void rarely(Runnable action) {
        if (random.nextInt(4) == 0) action.run();
    }

    private int anyOutcome() {
        return random.nextBoolean() ? CL_COMPLETE : CL_OUT_OF_RESOURCES;
    }
}
