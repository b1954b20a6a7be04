package org.lwjgl.clarion;

import java.util.function.ObjIntConsumer;
import org.lwjgl.opencl.ClarionHandlers;

/**
 * Runs what a mailbox has ready. Rust keeps each thing in this drain's hand until it is told that it has run, and
 * offers it to the next drain if something is thrown in between. A handler is taken just before it runs, so it runs
 * once.
 */
final class Drain {
    /** Far more than Clarion's own frames need, up to a handler's first line and in reporting what that throws. */
    private static final int FRAMES_OF_ROOM = 48;

    private Drain() {
    }

    /** Returns how many ran. {@code nanos} is {@code Long.MAX_VALUE} for no limit. */
    static int run(int id, int depth, long nanos) {
        boolean isTimed = nanos != Long.MAX_VALUE;
        long deadline = isTimed ? System.nanoTime() + nanos : 0;
        long began = Labels.tracing ? Native.now() : 0;
        if (!Native.beginDrain(id, depth)) {
            return 0;
        }
        requireRoom(FRAMES_OF_ROOM);
        long envelope = Native.nextMail(id, depth, 0, nanos);
        int ran = 0;
        for (; envelope != 0; ran++) {
            int result = Wire.RETURNED;
            if ((envelope & Wire.ACTION_MASK) == Wire.DELIVER) {
                Native.deliver(id, depth);
            } else {
                result |= open(envelope) | cleanUp((int) envelope & Wire.INDEX_MASK);
            }
            envelope = Native.nextMail(id, depth, result, isTimed ? deadline - System.nanoTime() : nanos);
        }
        if (began != 0 && ran > 0) {
            Native.drained(began, ran);
        }
        return ran;
    }

    /** Overflows here, where nothing is lost, if a handler would have no stack to begin with. */
    private static int requireRoom(int frames) {
        return frames == 0 ? 0 : requireRoom(frames - 1) + 1;
    }

    private static int open(long envelope) {
        int index = (int) envelope & Wire.INDEX_MASK;
        int action = (int) envelope & Wire.ACTION_MASK;
        Object[] page = Slots.page(index);
        int place = Slots.place(index);
        Object handler = page[place];
        int result = handler == null || action == Wire.DROP ? 0 : Labels.ofClass(handler);
        try {
            page[place] = null;
            if (handler != null) {
                invoke(action, handler, page[place + 1], index, (int) (envelope >> 32));
            }
            return result;
        } catch (Throwable thrown) {
            return result | Uncaught.reportQuietly(thrown);
        } finally {
            page[place + 1] = null;
        }
    }

    private static int cleanUp(int index) {
        Object[] page = Slots.page(index);
        int place = Slots.place(index) + Slots.CLEAN_UP;
        Runnable cleanUp = (Runnable) page[place];
        if (cleanUp == null) {
            return 0;
        }
        try {
            page[place] = null;
            cleanUp.run();
            return 0;
        } catch (Throwable thrown) {
            return Uncaught.reportQuietly(thrown);
        }
    }

    @SuppressWarnings("unchecked")
    private static void invoke(int action, Object handler, Object subject, int index, int status) {
        if (action == Wire.RUN_WAIT && subject instanceof RawCaller) {
            ((RawCaller) subject).call(handler, Slots.handle(index), status);
        } else if (action == Wire.RUN_WAIT) {
            ((ObjIntConsumer<Object>) handler).accept(subject, status);
        } else if (action == Wire.RUN_ROUTED) {
            ClarionHandlers.event(handler, subject, status);
        } else if (action == Wire.RUN_TASK) {
            ((Runnable) handler).run();
        }
    }
}
