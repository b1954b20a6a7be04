package dev.clarion.suite.scripted;

import static dev.clarion.suite.rig.Rig.*;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;
import static org.lwjgl.opencl.CL10.*;
import static org.lwjgl.opencl.CL11.*;

import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Rig;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import org.lwjgl.opencl.CLEvent;

/** One context's events as OpenCL and Clarion's promises describe them, beside the real ones. */
final class Model {
    private static final int UNFINISHED = 1;

    private final Rig rig;
    private final List<Event> events = new ArrayList<>();
    private final List<Registration> registrations = new ArrayList<>();

    Model(Rig rig) {
        this.rig = rig;
    }

    final class Event {
        final CLEvent real;
        private final Event gate;
        private int status = UNFINISHED;
        private int references = 1;

        private Event(CLEvent real, Event gate) {
            this.real = real;
            this.gate = gate;
            events.add(this);
        }

        boolean isUser() {
            return real.getCLCommandQueue() == null;
        }

        boolean isUnsetUserEvent() {
            return isUser() && status == UNFINISHED;
        }

        /** A handler to register on this event. */
        ObjIntConsumer<CLEvent> newHandler() {
            Registration registration = new Registration(this);
            registrations.add(registration);
            return (event, heard) -> {
                assertSame(real, event);
                registration.heard.add(heard);
            };
        }

        void set(int outcome) {
            status = outcome;
            check(clSetUserEventStatus(real, outcome));
        }

        void retain() {
            references++;
            check(clRetainEvent(real));
        }

        void release() {
            drop(1);
            check(clReleaseEvent(real));
        }

        void releaseQueue() {
            drop(references);
            check(clReleaseCommandQueue(real.getCLCommandQueue()));
        }

        private void drop(int count) {
            references -= count;
            if (references == 0 && isUnsetUserEvent()) status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        }

        /** A command behind a gate that failed or was abandoned can only fail, and may be told so early. */
        private int outcome() {
            return gate != null && gate.status < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
        }
    }

    private static final class Registration {
        final Event event;
        final Heard<Integer> heard = new Heard<>();

        Registration(Event event) {
            this.event = event;
        }
    }

    void newUserEvent() {
        new Event(rig.userEvent(), null);
    }

    /** Each command has a queue to itself, so that only its gate holds it back. */
    void newCommand(Event gate) {
        new Event(rig.upload(rig.newQueue(0), gate == null ? null : gate.real), gate);
    }

    List<Event> held(Predicate<Event> condition) {
        return events.stream().filter(event -> event.references > 0).filter(condition).collect(toList());
    }

    /** The driver is about to end each command that is ready. */
    void finishCommands(int outcome) {
        for (Event event : events) {
            boolean ready = event.gate == null || event.gate.status == CL_COMPLETE;
            if (!event.isUser() && event.status == UNFINISHED && ready) event.status = outcome;
        }
    }

    void destroy() {
        events.forEach(event -> event.drop(event.references));
        rig.close();
    }

    void assertNothingWrongSoFar() {
        for (Event event : events) assertEquals(event.references, event.real.getReferenceCount());
        for (Registration registration : registrations) {
            List<Integer> heard = registration.heard.soFar();
            if (!heard.isEmpty()) assertEquals(singletonList(registration.event.outcome()), heard);
        }
    }

    boolean allWereHeard() {
        return registrations.stream().allMatch(registration -> registration.heard.size() > 0);
    }
}
