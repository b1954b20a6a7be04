package org.lwjgl.opencl;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.lwjgl.MemoryUtil;
import org.lwjgl.clarion.Errors;
import org.lwjgl.clarion.Labels;
import org.lwjgl.clarion.Native;
import org.lwjgl.clarion.Sites;

/** Follows objects and mapped regions from their making to their end, for leak reports and error reports. */
final class ClarionLives {
    /** Where each live object was made, if diagnostics were on. */
    private static final Map<CLObject, String> SITES = new IdentityHashMap<>();
    /** For each context, where the regions at each address were mapped. */
    private static final Map<CLContext, Map<Long, List<String>>> MAPPED = new IdentityHashMap<>();
    /** Those that LWJGL released, each with the site that was reported as a leak, or null. */
    private static final Map<CLObject, String> WITH_PARENT = new WeakHashMap<>();

    private ClarionLives() {
    }

    static void made(CLObject object) {
        addressIsTaken(object.getPointerUnsafe());
        if (Labels.isDiagnosing()) {
            String site = Sites.first(new Throwable());
            synchronized (SITES) {
                SITES.put(object, site);
            }
        }
    }

    static void addressIsTaken(long address) {
        if (Errors.areOn()) {
            Native.noteMade(address);
        }
    }

    /** The game never released it, and LWJGL is about to, with its parent. */
    static void leaked(CLObject object, String kind) {
        synchronized (SITES) {
            String site = Labels.isDiagnosing() ? SITES.getOrDefault(object, "") : null;
            WITH_PARENT.put(object, site);
            if (site != null) {
                Native.reportLeak(kind, site);
            }
        }
    }

    /** The game's release has been refused. If LWJGL had released the object, it was no leak after all. */
    static void refused(CLObject object, String kind, int error) {
        boolean wentWithParent;
        synchronized (SITES) {
            wentWithParent = WITH_PARENT.containsKey(object);
            String site = WITH_PARENT.remove(object);
            if (site != null) {
                Native.withdrawLeak(kind, site);
            }
        }
        Errors.check(error, wentWithParent ? "releasing the " + kind + ", which LWJGL had released with its parent"
                : (object.isValid() ? "releasing the " : "one release too many of the ") + kind);
    }

    /** Comes before the driver's release, after which another object may have the address. */
    static void ending(CLObject object, String kind) {
        if (Errors.areOn()) {
            Native.noteReleased(object.getPointerUnsafe(), kind);
        }
        Map<Long, List<String>> regions;
        synchronized (SITES) {
            SITES.remove(object);
            regions = MAPPED.remove(object);
        }
        if (regions != null) {
            regions.values().forEach(sites -> sites.forEach(site -> Native.reportLeak("mapped region", site)));
        }
    }

    static ByteBuffer mapped(CLMem memory, ByteBuffer region) {
        if (region != null && Labels.isDiagnosing()) {
            String site = Sites.first(new Throwable());
            synchronized (SITES) {
                MAPPED.computeIfAbsent(memory.getParent(), context -> new HashMap<>())
                        .computeIfAbsent(MemoryUtil.getAddress0(region), address -> new ArrayList<>()).add(site);
            }
        }
        return region;
    }

    static void unmapped(CLMem memory, ByteBuffer region) {
        synchronized (SITES) {
            Map<Long, List<String>> regions = MAPPED.get(memory.getParent());
            if (regions != null) {
                regions.computeIfPresent(MemoryUtil.getAddress(region), (address, sites) -> {
                    sites.remove(sites.size() - 1);
                    return sites.isEmpty() ? null : sites;
                });
            }
        }
    }
}
