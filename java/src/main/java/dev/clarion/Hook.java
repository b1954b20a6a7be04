package dev.clarion;

import dev.clarion.boot.Installer;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * An entry of the hook table, which has one for each {@link Kind}: a Java listener, or a native function and its
 * argument. Hooks can be set, replaced and cleared at any time, also from inside a hook.
 */
public final class Hook {
    private static final Phase[] PHASES = Phase.values();
    private static final Kind[] KINDS = Kind.values();
    private static final Map<Kind, Hook> LAST_SET = new EnumMap<>(Kind.class);

    private final long serial;
    private final HookListener listener;
    private final long function;
    private final long argument;

    private Hook(long serial, HookListener listener, long function, long argument) {
        this.serial = serial;
        this.listener = listener;
        this.function = function;
        this.argument = argument;
    }

    /**
     * Sets a Java listener, in place of the kind's present hook.
     *
     * @param kind the callbacks to hear of
     * @param listener what hears
     * @return the new entry
     */
    public static synchronized Hook set(Kind kind, HookListener listener) {
        Objects.requireNonNull(listener, "listener");
        Consumer<long[]> adapter =
                it -> listener.hear(PHASES[(int) it[0]], KINDS[(int) it[1]], it[2], (int) it[3], it[4], it[5], it[6]);
        LAST_SET.put(kind, new Hook((Long) Installer.control("setListener", kind.ordinal(), adapter), listener, 0, 0));
        return LAST_SET.get(kind);
    }

    /**
     * Sets a native function, in place of the kind's present hook. It must stay callable, from any thread, until the
     * entry {@linkplain #isRetired is retired}.
     *
     * @param kind the callbacks to hear of
     * @param function the address of a {@code void hook(void *argument, const struct clarion_record *record)}
     * @param argument passed to every call
     * @return the new entry
     * @throws IllegalArgumentException if the address is 0
     */
    public static synchronized Hook set(Kind kind, long function, long argument) {
        if (function == 0) {
            throw new IllegalArgumentException("A hook's function cannot be 0; use Hook.clear(kind) to remove one");
        }
        long serial = (Long) Installer.control("setNativeHook", kind.ordinal(), function, argument);
        LAST_SET.put(kind, new Hook(serial, null, function, argument));
        return LAST_SET.get(kind);
    }

    /**
     * Reads an entry.
     *
     * @param kind which one
     * @return the kind's hook, or null if it has none
     */
    public static synchronized Hook get(Kind kind) {
        long[] entry = (long[]) Installer.control("getHook", kind.ordinal());
        if (entry == null) {
            return null;
        }
        Hook known = LAST_SET.get(kind);
        // Another copy of Clarion may have set it.
        return known != null && known.serial == entry[0] ? known : new Hook(entry[0], null, entry[1], entry[2]);
    }

    /**
     * Removes a hook. Calls of it that are under way go on.
     *
     * @param kind which one
     */
    public static synchronized void clear(Kind kind) {
        Installer.control("clearHook", kind.ordinal());
        LAST_SET.remove(kind);
    }

    /** {@return the listener, or null for a native hook} */
    public HookListener listener() {
        return listener;
    }

    /** {@return the native function's address, or 0 for a listener} */
    public long function() {
        return function;
    }

    /** {@return the native function's argument, or 0 for a listener} */
    public long argument() {
        return argument;
    }

    /** {@return whether this was replaced or cleared and its last call has returned, so its argument may be freed} */
    public boolean isRetired() {
        return !(Boolean) Installer.control("isHookLive", serial);
    }
}
