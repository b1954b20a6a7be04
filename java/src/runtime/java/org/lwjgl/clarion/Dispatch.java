package org.lwjgl.clarion;

import java.util.function.Consumer;
import org.lwjgl.opencl.ClarionHandlers;
import org.lwjgl.opengl.ClarionDebugOutput;

/**
 * Where every callback enters Java from Rust. What a handler throws comes out of here only if the stack is too full to
 * report it, and then Rust has another thread do that.
 */
public final class Dispatch {
    private static final ThreadLocal<long[]> HOOK_RECORD = new ThreadLocal<>();

    private Dispatch() {
    }

    /** Called from Rust, once. Returns the pages for Rust to fill. */
    static Object start(Object classes) {
        Native.startClock(System.nanoTime());
        Native.useThreadGroup(Threads.GROUP);
        Classes.initialize(Uncaught.class, Labels.class, Messages.class, Sleepers.class, Threads.Flag.class);
        Installation.start(classes);
        ForeignCrossing.start();
        return Slots.PAGES;
    }

    /** Called from Rust. Returns what {@link Wire#RETURNED} describes. */
    static int event(long envelope) {
        int index = (int) envelope & Wire.INDEX_MASK;
        Object[] page = Slots.page(index);
        int place = Slots.place(index);
        Object handler = page[place];
        int result = Wire.RETURNED;
        Thread poser = null;
        try {
            poser = poserFor(envelope);
            result |= prepare(handler, poser);
            ClarionHandlers.event(handler, page[place + 1], (int) (envelope >> 32));
            return result;
        } catch (Throwable thrown) {
            return result | Uncaught.report(thrown);
        } finally {
            page[place] = null;
            page[place + 1] = null;
            endPose(poser);
        }
    }

    /** For an FFM stub, where an exception would end the process. */
    static int eventCaught(long envelope) {
        try {
            return event(envelope);
        } catch (Throwable unreported) {
            return Wire.RETURNED | Wire.THREW;
        }
    }

    static int callCaught(long head, long a, long b, long c, long d) {
        try {
            return call(head, a, b, c, d);
        } catch (Throwable unreported) {
            return Wire.RETURNED | Wire.THREW;
        }
    }

    /** Also called from Rust, on another thread than the one that threw. */
    static void reportFor(Thread thread, Throwable thrown) {
        Uncaught.reportFor(thread, thrown);
    }

    /** Called from Rust for all but events. {@code head} holds the operation and a slot's index. */
    static int call(long head, long a, long b, long c, long d) {
        int operation = (int) (head >> 32);
        int index = (int) head & Wire.INDEX_MASK;
        if (operation == Wire.WAKE) {
            Sleepers.wake((int) a);
        } else if (operation == Wire.TELL_CANCELLED) {
            Cancellable.cancel(Slots.page(index)[Slots.place(index)]);
        } else if (operation >= Wire.ALL_ENDED_UP_TO) {
            ((HostMemory) Slots.page(index)[Slots.place(index) + 1]).hear(operation, a);
        } else if (operation <= Wire.GL_DEBUG_AMD || operation == Wire.TELL_LISTENER) {
            return callHandler(head, a, b, c, d);
        } else {
            try {
                return Wire.RETURNED | serve(operation, a, b);
            } catch (Throwable thrown) {
                return Wire.RETURNED | Uncaught.report(thrown);
            }
        }
        return Wire.RETURNED;
    }

    private static int serve(int operation, long a, long b) {
        if (operation == Wire.ADOPT_THREAD) {
            Thread.currentThread().setContextClassLoader(FirstUse.contextLoader);
        } else if (operation == Wire.NOTE_SITE) {
            Errors.noteSite(b);
        } else if (operation == Wire.REPORT_ERROR) {
            Errors.reportFromRust(Messages.text(a), b);
        } else if (operation == Wire.PRINT) {
            Errors.print(Messages.text(a));
        } else if (operation == Wire.NAME_THREAD) {
            Native.openFeed(Thread.currentThread().getName());
        }
        return operation == Wire.FIND_LABEL ? Labels.ofCaller((int) a) << Wire.LABEL_SHIFT : 0;
    }

    private static int callHandler(long head, long a, long b, long c, long d) {
        int operation = (int) (head >> 32);
        int result = Wire.RETURNED;
        Thread poser = null;
        try {
            Object[] page = Slots.page((int) head & Wire.INDEX_MASK);
            int place = Slots.place((int) head);
            Object handler = page[place];
            Object subject = page[place + 1];
            if (operation <= Wire.NATIVE_KERNEL) {
                page[place] = null;
                page[place + 1] = null;
            }
            poser = poserFor(head);
            result |= prepare(handler, poser);
            invoke(operation, handler, subject, a, b, c, d);
            return result;
        } catch (Throwable thrown) {
            return result | Uncaught.report(thrown);
        } finally {
            endPose(poser);
        }
    }

    /** The current thread, if Clarion has attached it and this is its outermost handler. */
    private static Thread poserFor(long flags) {
        return (flags & Wire.ON_OWN_THREAD) != 0 && Thread.currentThread().isDaemon() ? Thread.currentThread() : null;
    }

    /** Comes before every handler, which is not skipped if this fails. Returns the bits that name it in a trace. */
    private static int prepare(Object handler, Thread poser) {
        try {
            if (poser != null) {
                // A driver's thread lasts, and one handler's interrupt must not fail the blocking calls of later ones.
                Thread.interrupted();
                // LWJGL attaches no daemons, so a plain thread that its handler starts keeps the JVM alive.
                Threads.poseAsDaemon(poser, false);
            }
            ForeignCrossing.count();
            return Labels.ofClass(handler);
        } catch (Throwable dispensable) {
            return 0;
        }
    }

    private static void endPose(Thread poser) {
        if (poser != null) {
            Threads.poseAsDaemon(poser, true);
        }
    }

    private static void invoke(int operation, Object handler, Object subject, long a, long b, long c, long d) {
        switch (operation) {
            case Wire.PROGRAM:
                ClarionHandlers.program(handler, subject);
                break;
            case Wire.BUFFER_DESTRUCTOR:
                ClarionHandlers.bufferDestroyed(handler, a);
                break;
            case Wire.NATIVE_KERNEL:
                ClarionHandlers.nativeKernel(handler, a, (int) b);
                break;
            case Wire.CONTEXT_ERROR:
                ClarionHandlers.contextError(handler, Messages.text(a), d == 0 ? null : Messages.details(a));
                break;
            case Wire.PRINTF:
                ClarionHandlers.printf(handler, Messages.text(a));
                break;
            case Wire.GL_DEBUG:
                ClarionDebugOutput.message(handler, (int) (b >> 32), (int) b, (int) (c >> 32), (int) c,
                        Messages.text(a));
                break;
            case Wire.GL_DEBUG_AMD:
                ClarionDebugOutput.amdMessage(handler, (int) (c >> 32), (int) b, (int) c, Messages.text(a));
                break;
            case Wire.TELL_LISTENER:
                tell(handler, a, b, c, d);
                break;
            default:
                throw new IllegalStateException("Clarion has no operation " + operation);
        }
    }

    /**
     * The listener is given phase, kind, object, status, thread, time and correlation id, in an array that it borrows.
     */
    @SuppressWarnings("unchecked")
    private static void tell(Object listener, long small, long object, long nanos, long correlation) {
        if (HOOK_RECORD.get() == null) {
            HOOK_RECORD.set(new long[7]);
        }
        long[] record = HOOK_RECORD.get();
        record[0] = small & 0xF;
        record[1] = small >> 4 & 0xF;
        record[2] = object;
        record[3] = small >> 32;
        record[4] = (int) small >>> 8;
        record[5] = nanos;
        record[6] = correlation;
        ((Consumer<long[]>) listener).accept(record);
    }
}
