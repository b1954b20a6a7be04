package dev.clarion.bench;

import static dev.clarion.bench.Contenders.AFTER;
import static dev.clarion.bench.Contenders.BARE_FFM;
import static dev.clarion.bench.Contenders.BARE_JNI;
import static dev.clarion.bench.Contenders.CLARION;
import static dev.clarion.bench.Contenders.CLARION_FFM;
import static dev.clarion.bench.Contenders.CLARION_JNI;
import static dev.clarion.bench.Contenders.DRIVER_ONLY;
import static dev.clarion.bench.Contenders.FUTURES;
import static dev.clarion.bench.Contenders.JOCL;
import static dev.clarion.bench.Contenders.LWJGL3_AFTER;
import static dev.clarion.bench.Contenders.LWJGL3_MAILBOX;
import static dev.clarion.bench.Contenders.LWJGL3_POLLING;
import static dev.clarion.bench.Contenders.LWJGL3_SHARED;
import static dev.clarion.bench.Contenders.LWJGL3_SHARED_FFM;
import static dev.clarion.bench.Contenders.LWJGL3_USUAL;
import static dev.clarion.bench.Contenders.LWJGL3_USUAL_FFM;
import static dev.clarion.bench.Contenders.MAILBOX;
import static dev.clarion.bench.Contenders.NO_CALLBACK;
import static dev.clarion.bench.Contenders.ROUTED;
import static dev.clarion.bench.Contenders.STOCK;
import static dev.clarion.bench.Contenders.TICKETS;
import static dev.clarion.bench.Contenders.clarion;
import static dev.clarion.bench.Contenders.delivery;
import static dev.clarion.bench.Contenders.queued;
import static dev.clarion.bench.Contenders.withoutHooks;

import dev.clarion.bench.run.Contender;
import dev.clarion.bench.run.Driver;
import dev.clarion.bench.run.Scenario;
import dev.clarion.bench.run.TraceFile;
import dev.clarion.bench.trial.Measure;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** Everything that is measured. */
final class Scenarios {
    final List<Scenario> all = new ArrayList<>();

    Scenarios() {
        events();
        otherKinds();
        openGl();
        calls();
        scale();
        overheads();
        EnumSet.range(Driver.POCL, Driver.NVIDIA).forEach(this::kernels);
    }

    private Scenario add(String name, String title, Contender... contenders) {
        Scenario scenario = new Scenario(name, title, contenders);
        all.add(scenario);
        return scenario;
    }

    private Scenario besideStock(String name, String title, String workload) {
        Contender stock = new Contender("stock", "lwjgl2." + workload);
        return add(name, title, stock, clarion(stock));
    }

    private void events() {
        add("event", "Register, fire from a native thread and free", NO_CALLBACK, DRIVER_ONLY, BARE_JNI, BARE_FFM,
                STOCK, JOCL, LWJGL3_USUAL, LWJGL3_USUAL_FFM, LWJGL3_SHARED, LWJGL3_SHARED_FFM,
                CLARION_JNI, CLARION_FFM, CLARION);
        add("delivery", "Register, fire from a native thread, run on the game thread and free", DRIVER_ONLY,
                queued(STOCK), queued(JOCL), queued(LWJGL3_SHARED), queued(LWJGL3_SHARED_FFM), LWJGL3_POLLING,
                FUTURES, ROUTED, TICKETS, MAILBOX, AFTER);
        add("lwjgl3-delivery", "The same on LWJGL 3", queued(LWJGL3_USUAL), queued(LWJGL3_SHARED),
                queued(LWJGL3_SHARED_FFM), LWJGL3_POLLING, LWJGL3_MAILBOX, LWJGL3_AFTER);
        add("lwjgl3-event", "An unmodified LWJGL 3 game's callback", LWJGL3_SHARED, clarion(LWJGL3_SHARED));
        add("lwjgl3-event-ffm", "The same through FFM", LWJGL3_SHARED_FFM, clarion(LWJGL3_SHARED_FFM));
        add("delivery-ways", "The same in other shapes", queued(LWJGL3_SHARED), delivery("released", "Released"),
                delivery("execute", "Tasks"), delivery("user-events", "UserEvents", "-Dbench.queues=0"),
                delivery("out-of-order", "Handlers", "-Dbench.outOfOrder=true"),
                delivery("64-queues", "Handlers", "-Dbench.queues=64"), delivery("two-threads", "TwoThreads"), MAILBOX)
                .onOneJdk();
        add("stalled-drain", "A drain that finds every event still pending",
                delivery("100000", "Stalled", "-Dbench.pending=100000"),
                delivery("100", "Stalled", "-Dbench.pending=100")).onOneJdk();
        add("inline-event", "Register on a finished event, which fires inline",
                STOCK, LWJGL3_SHARED, LWJGL3_SHARED_FFM, CLARION).senders(0);
        add("garbage-event", "Java garbage for each event callback", STOCK, JOCL, LWJGL3_USUAL, LWJGL3_SHARED,
                FUTURES, TICKETS, MAILBOX, LWJGL3_MAILBOX, AFTER, LWJGL3_AFTER, CLARION)
                .measuring(Measure.GARBAGE).onOneJdk();
    }

    private void otherKinds() {
        kind("build", "A build and its callback", "OneShots$Builds");
        kind("destructor", "Set a destructor callback and release the buffer", "OneShots$Destructors");
        kind("native-kernel", "A native kernel with one buffer", "OneShots$NativeKernels");
        kind("context-error", "A context's error message", "Messages$ContextErrors");
        kind("printf", "A line of printf output", "Messages$Printf");
    }

    private void kind(String name, String title, String workload) {
        besideStock("thread-" + name, title + ", from a native thread", workload).onOneJdk();
        besideStock("inline-" + name, title + ", inline", workload).senders(0);
    }

    private void openGl() {
        Contender stock = new Contender("stock", "lwjgl2.DebugMessages");
        Contender none = new Contender("no-callback", "lwjgl2.DebugMessages$NoCallback");
        add("gl-insert", "glDebugMessageInsert on Mesa", none, stock, clarion(stock)).on(Driver.MESA).senders(0);
        besideStock("gl-thread", "An OpenGL debug message from a native thread", "DebugMessages$FromThread")
                .on(Driver.MESA).onOneJdk();
        besideStock("garbage-gl", "Java garbage for each OpenGL message of 44 characters", "DebugMessages")
                .on(Driver.MESA).senders(0).measuring(Measure.GARBAGE).onOneJdk();
    }

    private void calls() {
        add("empty-drain", "A drain that finds nothing", new Contender("queue", "lwjgl2.Calls.drainQueue"),
                new Contender("mailbox", "lwjgl2.Calls.drainMailbox").withAgent()).measuring(Measure.JMH).onOneJdk();
        call("enqueue", "Enqueue a marker, look up its event and release it", "enqueue");
        call("look-up", "Look up one of 64 live events", "lookUp");
        call("retain-release", "Retain and release an event", "retainRelease");
        call("write", "A non-blocking write, on a driver that takes no time", "write");
        call("blocking-write", "A blocking write, likewise", "blockingWrite");
    }

    private void call(String name, String title, String method) {
        besideStock("call-" + name, title, "Calls." + method).measuring(Measure.JMH).onOneJdk();
    }

    private void scale() {
        for (int senders : new int[] {1, 2, 8}) {
            add("senders-" + senders, "Batches of 8,000 events; sending threads: " + senders, STOCK, LWJGL3_SHARED,
                    queued(LWJGL3_SHARED), MAILBOX, CLARION).senders(senders).batch(8000).onOneJdk();
        }
        for (int pending : new int[] {100, 10_000, 1_000_000}) {
            add("pending-" + pending, "Each callback, with " + pending + " pending at once", LWJGL3_SHARED, MAILBOX,
                    AFTER, CLARION).batch(pending).onOneJdk();
        }
        add("pending-bytes", "Heap and native memory for each of a million pending callbacks", NO_CALLBACK, TICKETS,
                MAILBOX, AFTER, CLARION).batch(1_000_000).measuring(Measure.FOOTPRINT).onOneJdk();
    }

    private void overheads() {
        add("startup", "From launch until the first callback has run", STOCK,
                STOCK.as("empty-agent", "-javaagent:empty-agent.jar"), CLARION)
                .batch(1).measuring(Measure.STARTUP).repeated(4);
        add("hooks", "An event callback with idle hooks, and beside a library built without them",
                withoutHooks(CLARION), CLARION).repeated(3).onOneJdk();
        add("hooks-mailbox", "The same through a mailbox", withoutHooks(MAILBOX), MAILBOX).repeated(2).onOneJdk();
        add("traced-kernels", "A pipeline of small kernels under a trace, over one with none",
                new Contender("traced", "lwjgl2.Traced").withAgent().as("traced", "-Dbench.turn=20"))
                .on(Driver.POCL).batch(500).measuring(Measure.OVERHEAD).repeated(3).onOneJdk();
        // Inline, so that on two cores the trace's writer has one to itself.
        add("trace", "An inline event callback while a trace is recorded", CLARION,
                STOCK.withAgent("recording", "=trace=" + TraceFile.NAME)).senders(0).onOneJdk();
    }

    private void kernels(Driver driver) {
        Contender bare = new Contender("no-event", "lwjgl3.Kernels$NoHandler");
        Contender stock = new Contender("stock", "lwjgl2.Kernels$StockApi");
        Contender peer = new Contender("lwjgl3-shared+queue", "lwjgl3.Kernels$Shared");
        Contender onComplete = new Contender("onComplete", "lwjgl2.Kernels$OnComplete").withAgent();
        Contender onEvent = new Contender("onEvent", "lwjgl3.Kernels$OnEvent").withAgent();
        Contender after = new Contender("after", "lwjgl2.Kernels$After").withAgent();
        Contender afterQueue = new Contender("afterQueue", "lwjgl3.Kernels$After").withAgent();
        Contender[] all = {
            bare, overEvent(bare).as("event"), stock, clarion(stock), peer, onComplete, onEvent, after, afterQueue,
        };
        onReal(driver, "frame", "Each small kernel until its handler has run, with a drain after every 64", all);
        onReal(driver, "round-trip", "One small kernel, from enqueue until the game knows", all).batch(1);
        onReal(driver, "overhead", "Those frames over frames with no handler, and writes over the driver's own",
                after, afterQueue, overEvent(onComplete), overEvent(onEvent), peer,
                new Contender("write", "lwjgl2.Writes").withAgent(),
                new Contender("write-with-event", "lwjgl2.Writes$WithEvents").withAgent()).measuring(Measure.OVERHEAD);
        List<Contender> shapes = new ArrayList<>();
        for (String shape : new String[] {"frame=1", "frame=8", "frame=512", "queues=64"}) {
            for (Contender contender : new Contender[] {afterQueue, onEvent, peer}) {
                shapes.add(contender.as(contender.name.split("-")[0] + " " + shape, "-Dbench." + shape));
            }
        }
        onReal(driver, "shapes", "Other frames, over the same with no event", shapes.toArray(new Contender[0]))
                .measuring(Measure.OVERHEAD);
        Contender write = new Contender("stock", "lwjgl2.Writes$WithEvents");
        onReal(driver, "write", "A small write whose event is looked up and released", write, clarion(write));
        Contender crowd = new Contender("stock", "lwjgl2.Crowd");
        onReal(driver, "crowd", "Each small write of 64 threads on their own queues", crowd, clarion(crowd))
                .batch(64 * 128);
    }

    private Scenario onReal(Driver driver, String name, String title, Contender... contenders) {
        return add(name + "-" + driver.label(), title, contenders).on(driver).batch(512).onOneJdk();
    }

    /** Its baseline is a kernel with an event. */
    private static Contender overEvent(Contender contender) {
        return contender.as(contender.name + "/event", "-Dbench.plainEvents=true");
    }
}
