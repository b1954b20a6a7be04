package org.lwjgl.clarion;

import java.lang.ref.WeakReference;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The events of a binding with raw handles. Rust's entry points keep a record of each, which is read in place here.
 * Each record has a {@link Tracked} that serves one event after another.
 */
public final class RawEvents {
    private static final IntBuffer HINTS = Native.eventHints().order(ByteOrder.nativeOrder()).asIntBuffer();
    private static final int FIRST_PURGE = 64;

    // Filled under this class's monitor. A thread that sees no entry yet takes that.
    private static final Map<Integer, LongBuffer> PAGES = new HashMap<>();
    /** By origin. One that no wait has any more can be made anew. */
    private static final Map<Long, WeakReference<Source>> SOURCES = new HashMap<>();
    private static final Source[] RECENT_SOURCES = new Source[256];
    private static Tracked[] byPlace = {};
    private static int nextPurge = FIRST_PURGE;

    /** Any thread may overwrite it. Trying it first spares the hints' cache miss. */
    private static int likelyPlace;

    private RawEvents() {
    }

    /** Returns what {@link Inbox#add} does. */
    public static int add(Inbox inbox, long event, Object handler) {
        Tracked tracked = take(event);
        try {
            return inbox.add(tracked, tracked.source, handler, false);
        } finally {
            done(tracked);
        }
    }

    /** Returns a ticket, which is positive, or the OpenCL error code. */
    public static long track(Inbox inbox, long event) {
        Tracked tracked = take(event);
        try {
            return Tickets.issue(inbox, tracked, tracked.source);
        } finally {
            done(tracked);
        }
    }

    /** Keeps an event alive until {@link Holds#letGo}. */
    public static Object hold(long event) {
        Tracked tracked = take(event);
        try {
            return Holds.take(tracked, tracked.source);
        } finally {
            done(tracked);
        }
    }

    /** Comes before the handle goes to the driver. */
    public static void check(long handle, String kind) {
        if (handle == 0) {
            throw new IllegalArgumentException("The " + kind + " is null");
        }
        Installation.current.requireOpenCl3();
    }

    /** Under the lock: a wait has begun to need the event. {@link Leftovers} ends the mark. */
    static void mark(Tracked event) {
        event.records.put(start(event.place) + Wire.RECORD_MARKS, ++event.marks);
    }

    private static Tracked take(long event) {
        int place = likelyPlace;
        Tracked tracked = ifAt(place, event);
        if (tracked == null) {
            place = HINTS.get((int) (event * Table.GOLDEN_RATIO >>> Long.SIZE - Wire.HINT_BITS));
            tracked = ifAt(place, event);
        }
        return tracked == null || event == 0 ? find(event) : describe(tracked, place, event, false);
    }

    private static Tracked ifAt(int place, long event) {
        Tracked[] all = byPlace;
        Tracked tracked = place >= 0 && place < all.length ? all[place] : null;
        return tracked != null && tracked.records.get(start(place) + Wire.RECORD_EVENT) == event ? tracked : null;
    }

    private static Tracked find(long event) {
        check(event, "event");
        int place = Native.findEvent(event);
        if (place < 0) {
            throw new IllegalArgumentException(
                    "The driver refuses the event 0x" + Long.toHexString(event) + ": " + Native.errorName(place));
        }
        Tracked tracked = findOrMakeTracked(place);
        return describe(tracked, place, event, tracked.records.get(start(place) + Wire.RECORD_EVENT) != event);
    }

    /** Threads that race here write the same values, since the record stays its event's for as long as that is held. */
    private static Tracked describe(Tracked tracked, int place, long event, boolean isForeign) {
        LongBuffer records = tracked.records;
        long origin = records.get(start(place) + Wire.RECORD_ORIGIN);
        tracked.order = records.get(start(place) + Wire.RECORD_ORDER);
        likelyPlace = (int) records.get(start(place) + Wire.RECORD_SUCCESSOR);
        tracked.address = event;
        tracked.isForeign = isForeign;
        if (tracked.source == null || tracked.source.origin != origin) {
            tracked.source = sourceOf(origin, place);
        }
        return tracked;
    }

    private static void done(Tracked tracked) {
        if (tracked.isForeign) {
            Native.unmarkEvents(new long[] {tracked.place}, 1);
        }
    }

    private static Source sourceOf(long origin, int place) {
        int recent = (int) (origin ^ origin >>> Integer.SIZE) & RECENT_SOURCES.length - 1;
        Source source = RECENT_SOURCES[recent];
        if (source == null || source.origin != origin) {
            source = findOrMakeSource(origin, place);
            RECENT_SOURCES[recent] = source;
        }
        return source;
    }

    private static synchronized Source findOrMakeSource(long origin, int place) {
        Source source = SOURCES.containsKey(origin) ? SOURCES.get(origin).get() : null;
        if (source == null) {
            if (SOURCES.size() >= nextPurge) {
                SOURCES.values().removeIf(known -> known.get() == null);
                nextPurge = FIRST_PURGE + 2 * SOURCES.size();
            }
            long[] home = Native.describeEvent(place);
            source = new Source(home[0], (int) home[1], home[2], home[3], origin);
            SOURCES.put(origin, new WeakReference<>(source));
        }
        return source;
    }

    private static synchronized Tracked findOrMakeTracked(int place) {
        if (place >= byPlace.length) {
            byPlace = Arrays.copyOf(byPlace, 2 * place + 1);
        }
        if (byPlace[place] == null) {
            LongBuffer records = PAGES.computeIfAbsent(
                    place / Wire.RECORD_PAGE_SIZE, number -> Witnesses.longs(Native.eventRecords(number)));
            byPlace[place] = new Tracked(records, place);
        }
        return byPlace[place];
    }

    private static int start(int place) {
        return (place & Wire.RECORD_PAGE_SIZE - 1) * Wire.RECORD_LONGS;
    }
}
