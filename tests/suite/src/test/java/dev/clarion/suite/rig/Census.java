package dev.clarion.suite.rig;

import static org.junit.jupiter.api.Assertions.*;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Remembers objects weakly, to tell whether anything else still holds them. */
public final class Census {
    private final List<WeakReference<Object>> watched = new ArrayList<>();

    public <T> T watch(T object) {
        watched.add(new WeakReference<>(object));
        return object;
    }

    public void assertCollected() {
        assertFalse(watched.isEmpty(), "nothing was watched");
        Await.poll(() -> survivors() == 0);
        assertEquals(0, alive(), "objects still reachable, of " + watched.size());
    }

    public long survivors() {
        System.gc();
        return alive();
    }

    private long alive() {
        return watched.stream().filter(reference -> reference.get() != null).count();
    }
}
