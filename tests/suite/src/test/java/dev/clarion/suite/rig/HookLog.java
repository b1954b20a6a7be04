package dev.clarion.suite.rig;

import static java.util.stream.Collectors.toList;

import dev.clarion.HookListener;
import dev.clarion.Kind;
import dev.clarion.Phase;
import java.util.List;

/** A listener that keeps all that it hears. */
public final class HookLog implements HookListener {
    public final Heard<Entry> entries = new Heard<>();

    @Override
    public void hear(Phase phase, Kind kind, long object, int status, long thread, long nanos, long correlation) {
        entries.add(new Entry(phase, kind, object, status, thread, nanos, correlation));
    }

    public static final class Entry {
        public final Phase phase;
        public final Kind kind;
        public final long object;
        public final int status;
        public final long thread;
        public final long nanos;
        public final long correlation;

        Entry(Phase phase, Kind kind, long object, int status, long thread, long nanos, long correlation) {
            this.phase = phase;
            this.kind = kind;
            this.object = object;
            this.status = status;
            this.thread = thread;
            this.nanos = nanos;
            this.correlation = correlation;
        }
    }

    public List<Phase> awaitPhases(int count) {
        return entries.await(count).stream().map(entry -> entry.phase).collect(toList());
    }
}
