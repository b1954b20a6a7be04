package org.lwjgl.clarion;

import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.lwjgl.opencl.ClarionHandlers;
import org.lwjgl.opengl.ClarionDebugOutput;

/**
 * Where every callback enters Java, from Rust or from a mailbox. What a handler throws comes out of here only if the
 * stack is too full to report it, and then Rust has another thread do that.
 */
public final class Dispatch {
    private static final ThreadLocal<long[]> HOOK_RECORD = new ThreadLocal<>();

    private Dispatch() {
    }

    /** Called from Rust, once. Returns the pages for Rust to fill. */
    static Object start(Object classes) {
        Native.startClock(System.nanoTime());
        Installation.start(classes);
        ForeignCrossing.start();
        return Slots.PAGES;
    }

    /** Registers on an event, and runs the handler if the event has ended. Returns the OpenCL error code. */
    public static int watchEvent(
            long token, int tag, long event, long context, long queue, boolean isNewest, int awaited) {
        long envelope = Native.watchEvent(token, tag, event, context, queue, isNewest, awaited);
        if ((envelope & Wire.LATE) == 0) {
            return (int) (envelope >> 32);
        }
        long began = (envelope & Wire.LATE_AND_OBSERVED) == 0 ? 0 : Native.entering(envelope);
        int result = Wire.THREW;
        try {
            result = event(envelope);
        } finally {
            Native.ranLate(token, (int) (envelope >> 32), began, result);
        }
        return 0;
    }

    /** Called from Rust. Returns what {@link Wire#RETURNED} describes. */
    static int event(long envelope) {
        int index = (int) envelope & Wire.INDEX_MASK;
        Object[] page = Slots.page(index);
        int place = Slots.place(index);
        Object handler = page[place];
        Object event = page[place + 1];
        int result = Wire.RETURNED;
        try {
            result |= prepare(handler);
            if (Sweeper.first != null && (int) (envelope >> 32) <= 0) {
                letGoOfEndedTransfers(event);
            }
            ClarionHandlers.event(handler, event, (int) (envelope >> 32));
            return result;
        } catch (Throwable thrown) {
            return result | report(thrown);
        } finally {
            page[place] = null;
            page[place + 1] = null;
        }
    }

    /** Runs a handler in a drain. Returns what {@link Wire#RETURNED} describes. */
    @SuppressWarnings("unchecked")
    static int handler(Wait wait, RawCaller rawCaller) {
        try {
            if (wait.isRouted) {
                ClarionHandlers.event(wait.handler, wait.event.object, wait.status);
            } else if (wait.event.object != null || wait.handler instanceof Cancellable) {
                ((ObjIntConsumer<Object>) wait.handler).accept(wait.event.object, wait.status);
            } else if (rawCaller != null) {
                rawCaller.call(wait.handler, wait.event.address, wait.status);
            }
            return Wire.RETURNED;
        } catch (Throwable thrown) {
            return Wire.RETURNED | reportQuietly(thrown);
        }
    }

    static void task(Runnable task) {
        try {
            task.run();
        } catch (Throwable thrown) {
            reportQuietly(thrown);
        }
    }

    /** Gives a routed handler the driver's own callback. False if it has run here, since its event had ended. */
    static boolean leaveToDriver(Wait wait) {
        Source source = wait.source;
        if (!wait.isHeard() && !Native.isGone(source.contextSerial, wait.event.address)) {
            long token = Tokens.take();
            Slots.put(token, wait.handler, wait.event.object);
            int tag = Wire.KEEPS_EVENT | Labels.ofSite(wait.handler);
            if (watchEvent(token, tag, wait.event.address, source.context, source.queue, false, 0) == 0) {
                return true;
            }
        }
        wait.status = wait.status <= 0 ? wait.status : Native.askStatus(source.contextSerial, wait.event.address);
        handler(wait, null);
        return false;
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
        Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
        // A thread that has ended has none.
        (handler == null ? Thread.currentThread().getThreadGroup() : handler).uncaughtException(thread, thrown);
    }

    /** Called from Rust for all but events. {@code head} holds the operation and a slot's index. */
    static int call(long head, long a, long b, long c, long d) {
        int operation = (int) (head >> 32);
        int result = Wire.RETURNED;
        try {
            if (operation == Wire.ADOPT_THREAD) {
                Thread.currentThread().setContextClassLoader(FirstUse.contextLoader);
            } else if (operation == Wire.WAKE) {
                Inbox.wake((int) a);
            } else if (operation == Wire.NOTE_SITE) {
                Errors.noteSite(b);
            } else if (operation == Wire.FIND_SITE) {
                result |= Labels.ofCaller(a != 0) << Wire.LABEL_SHIFT;
            } else if (operation == Wire.REPORT_ERROR) {
                Errors.reportFromRust(Messages.text(a), b);
            } else if (operation == Wire.NAME_THREAD) {
                Native.openFeed(Thread.currentThread().getName());
            } else {
                Object[] page = Slots.page((int) head);
                int place = Slots.place((int) head);
                Object handler = page[place];
                Object subject = page[place + 1];
                if (operation <= Wire.NATIVE_KERNEL) {
                    page[place] = null;
                    page[place + 1] = null;
                }
                result |= prepare(handler);
                invoke(operation, handler, subject, a, b, c, d);
            }
            return result;
        } catch (Throwable thrown) {
            return result | report(thrown);
        }
    }

    /** Comes before every handler. Returns the bits that name it in a trace. */
    private static int prepare(Object handler) {
        ForeignCrossing.count();
        // A driver's thread lasts, and one handler's interrupt must not fail the blocking calls of all later ones.
        if (Thread.currentThread().isInterrupted() && Native.isOwnThread()) {
            Thread.interrupted();
        }
        return Labels.ofClass(handler);
    }

    private static void letGoOfEndedTransfers(Object event) {
        try {
            if (ClarionHandlers.isOfCommand(event)) {
                Transfers.lookInCallback(event);
            }
        } catch (VirtualMachineError noRoom) {
            // The handler may need less, and a later look finds what is left.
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

    private static int report(Throwable thrown) {
        try {
            reportFor(Thread.currentThread(), thrown);
        } catch (StackOverflowError noRoom) {
            throw Dispatch.<RuntimeException>unchecked(thrown);
        } catch (Throwable ignored) {
            // The JVM, too, ignores what an uncaught-exception handler throws.
        }
        return Wire.THREW;
    }

    private static int reportQuietly(Throwable thrown) {
        try {
            return report(thrown);
        } catch (Throwable unreported) {
            return Wire.THREW;
        }
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
