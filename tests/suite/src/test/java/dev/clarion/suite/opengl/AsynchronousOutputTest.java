package dev.clarion.suite.opengl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.*;

import dev.clarion.Mailbox;
import dev.clarion.Statistics;
import dev.clarion.driver.DriverThreads;
import dev.clarion.suite.rig.Await;
import dev.clarion.suite.rig.Heard;
import dev.clarion.suite.rig.Threads;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.lwjgl.opengl.Display;

/** Messages from native threads, in each variant's shape. */
class AsynchronousOutputTest extends MesaTest {
    private static final int THREADS = 3;

    private final DriverThreads thread = DriverThreads.persistent(1);

    @AfterEach
    void endThread() {
        thread.close();
    }

    @ParameterizedTest
    @EnumSource
    void lengthsAreNotTrusted(Variant variant) {
        variant.set(census, heard::add);
        byte[] text = "hello\0junk".getBytes(UTF_8);
        assertEquals("hello", receive(variant, text, 5), "without the terminator");
        assertEquals("hello", receive(variant, text, 6), "with the terminator");
        assertEquals("hello", receive(variant, text, 10), "too long");
        assertEquals("hello", receive(variant, text, -1), "negative");
        assertEquals("hel", receive(variant, text, 3), "unterminated");
        assertEquals("", receive(variant, null, 5), "NULL");
    }

    @ParameterizedTest
    @EnumSource
    void textIsUtf8WhateverThePlatformsCharset(Variant variant) {
        variant.set(census, heard::add);
        String foreign = "шейдер 着色器 🎮";
        assertEquals(foreign, receive(variant, (foreign + '\0').getBytes(UTF_8), -1));
        assertEquals("a\ufffdb", receive(variant, new byte[] {'a', (byte) 0xc0, 'b'}, 3));
    }

    @ParameterizedTest
    @EnumSource
    void replacingTheHandlerUnderLoadLosesNoMessage(Variant variant) {
        AtomicInteger calls = new AtomicInteger();
        variant.set(census, text -> calls.incrementAndGet());
        try (DriverThreads threads = DriverThreads.persistent(THREADS)) {
            variant.send(threads, new byte[] {'x'}, 1, 10_000);
            Future<?> sending = Threads.start(threads::await);
            do {
                variant.set(census, text -> calls.incrementAndGet());
            } while (!sending.isDone());
        }
        assertEquals(THREADS * 10_000, calls.get());
        variant.remove();
        census.assertCollected();
    }

    @Test
    void aContextMayBeDestroyedUnderLoad() {
        CountDownLatch flowing = new CountDownLatch(100);
        Variant.KHR.set(census, text -> flowing.countDown());
        Variant.KHR.send(thread, new byte[] {'x'}, 1, 200_000);
        Await.latch(flowing);
        Display.destroy();
        thread.await();
        census.assertCollected();
    }

    @Test
    void aThreadIsAttachedOnce() {
        Heard<Thread> threads = new Heard<>();
        Variant.KHR.set(census, text -> threads.add(Thread.currentThread()));
        Variant.KHR.send(thread, new byte[] {'x'}, 1, 100);
        assertEquals(1, new HashSet<>(threads.await(100)).size());
    }

    @ParameterizedTest
    @EnumSource
    void routedMessagesAreCopiedAndNeverEnterTheJvm(Variant variant) {
        try (Mailbox mailbox = new Mailbox()) {
            variant.set(census, heard::add);
            mailbox.routeOpenGL();
            List<String> sent = IntStream.range(1000, 4000).mapToObj(Integer::toString).collect(toList());
            sent.forEach(text -> variant.send(thread, text.getBytes(UTF_8), 4, 1));
            thread.await();
            assertEquals(0, growth(Statistics::attachedThreads));
            assertEquals(sent.size(), mailbox.drain());
            assertEquals(sent, heard.soFar());
        }
    }

    private String receive(Variant variant, byte[] message, int length) {
        variant.send(thread, message, length, 1);
        return heard.take(1).get(0);
    }
}
