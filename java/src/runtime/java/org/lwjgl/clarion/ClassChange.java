package org.lwjgl.clarion;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Changes several of LWJGL's classes, all or none, as their own class loader defines them. The bytes are therefore
 * those that other mods have made.
 *
 * <p>A thread that is about to define one of them offers it here, and loads the next from inside that offer. So all are
 * known before the first is defined. Threads that race cannot deadlock: each waits only for a class that has not been
 * offered yet, whose thread will offer it and go on.
 */
final class ClassChange {
    private final ClassEditor editor;
    private final String anchor;
    private final String prefix;
    private final List<String> simpleNames;
    private final Map<String, byte[]> offered = new ConcurrentHashMap<>();

    // Written under this object's monitor. Once one is set, all is decided.
    private volatile Map<String, byte[]> changed;
    private volatile IllegalStateException refusal;

    ClassChange(ClassEditor editor, String anchor, String prefix, String... simpleNames) {
        this.editor = editor;
        this.anchor = anchor;
        this.prefix = prefix;
        this.simpleNames = Arrays.asList(simpleNames);
    }

    boolean isMade() {
        return changed != null;
    }

    boolean isRefused() {
        return refusal != null;
    }

    /** Throws the refusal, if that is the outcome. */
    void make() {
        for (int index = 0; index < simpleNames.size() && isOpen(); index++) {
            load(prefix.concat(simpleNames.get(index)));
        }
        if (refusal != null) {
            throw refusal;
        }
    }

    /** Returns what to define in the class's place, or null. A class is changed once, however many agents offer it. */
    byte[] offer(String name, byte[] code) {
        if (!name.startsWith(prefix) || !simpleNames.contains(name.substring(prefix.length()))) {
            return null;
        }
        if (isOpen()) {
            offered.putIfAbsent(name, code);
        }
        for (String simpleName : simpleNames) {
            if (isOpen() && !offered.containsKey(prefix.concat(simpleName))) {
                load(prefix.concat(simpleName));
            }
        }
        return decide(name);
    }

    private boolean isOpen() {
        return changed == null && refusal == null;
    }

    /** Decides the matter one way or the other, since the class is offered or else was loaded before. */
    private void load(String name) {
        String dotted = name.replace('/', '.');
        try {
            listen();
            Lwjgl.LOADER.loadClass(dotted);
            if (isOpen()) {
                refuse(new IllegalStateException("it is too late for OpenCL, since " + dotted + " is loaded. Call "
                        + "Clarion.install() before that, or start Java with -javaagent:clarion.jar."
                        + aboutAotCache()));
            }
        } catch (ClassNotFoundException | RuntimeException | Error e) {
            refuse(ClassEditor.mismatch(Lwjgl.OPENCL, e));
        }
    }

    /** Such a cache has its classes loaded before any code of the game's runs. */
    private static String aboutAotCache() {
        try {
            return ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains("-XX:AOTCache=")
                    ? " If the AOT cache is from a run without Clarion, make it again." : "";
        } catch (NoClassDefFoundError trimmedRuntime) {
            return "";
        }
    }

    private synchronized void listen() {
        Native.listenForClasses(isOpen());
    }

    private synchronized void refuse(IllegalStateException reason) {
        refusal = isOpen() ? reason : refusal;
        offered.clear();
        listen();
    }

    private synchronized byte[] decide(String wanted) {
        try {
            if (isOpen()) {
                Map<String, byte[]> all = new HashMap<>();
                for (String name : offered.keySet()) {
                    all.put(name, editor.change(name, offered.get(name)));
                }
                editor.defineHelpers(anchor, prefix);
                for (String name : offered.keySet()) {
                    editor.defineWrappers(name, offered.get(name));
                }
                changed = all;
                offered.clear();
                listen();
            }
        } catch (RuntimeException | Error e) {
            refuse(ClassEditor.mismatch(Lwjgl.OPENCL, e));
        }
        return changed == null ? null : changed.remove(wanted);
    }
}
