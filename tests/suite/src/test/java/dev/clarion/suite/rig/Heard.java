package dev.clarion.suite.rig;

import java.util.ArrayList;
import java.util.List;

/** What handlers were given, in order of arrival, from any thread. Null is a value like any other. */
public final class Heard<T> {
    private final List<T> values = new ArrayList<>();

    public synchronized void add(T value) {
        values.add(value);
    }

    public synchronized List<T> soFar() {
        return new ArrayList<>(values);
    }

    /** Waits for exactly that many values. */
    public List<T> await(int count) {
        Await.count(count, this::size);
        return soFar();
    }

    public T awaitOne() {
        return await(1).get(0);
    }

    /** Waits for exactly that many values, and forgets them. */
    public List<T> take(int count) {
        List<T> taken = await(count);
        synchronized (this) {
            values.subList(0, count).clear();
        }
        return taken;
    }

    public synchronized int size() {
        return values.size();
    }
}
