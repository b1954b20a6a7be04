package org.lwjgl.clarion;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A mailbox, in no type of any binding's. {@code dev.clarion.Mailbox} says what each method promises. */
public final class Inbox {
    /** What {@link #add} returns once the mailbox is closing. No OpenCL error is positive. */
    public static final int CLOSED = 1;

    /** If every handler drains, the nesting would be as deep as the backlog. Below this, the outer drains go on. */
    private static final int DEEPEST_DRAIN = 8;
    /** Closing asks again this often, since a driver that nobody has tried may not call back for a failure. */
    private static final long CLOSING_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);
    private static final Map<Integer, Inbox> OPEN = new ConcurrentHashMap<>();

    public final int id;
    /** Set before the first raw event is added. Without one, their handlers are only kept reachable. */
    public RawCaller rawCaller;

    // For the draining thread.
    int firstTurn;
    boolean isAsking;

    /** Whether it is drained by a thread of Clarion's, which a driver that runs commands in a flush must not meet. */
    private final boolean isInBackground;
    private final Mail mail = new Mail();
    private final Waits waits = new Waits();
    private final Sleepers sleepers = new Sleepers();
    private final ReentrantLock reader = new ReentrantLock();
    /** One for each depth of nesting. */
    private final Drain[] drains = new Drain[DEEPEST_DRAIN];
    private int depth;
    private boolean isFinishing;

    // Written under the lock.
    /** Work of other threads that will post its task here. */
    private final Set<Cancellable> expected = Collections.newSetFromMap(new IdentityHashMap<>());
    private volatile boolean isClosing;
    private volatile boolean isFreed;
    /** The game's own handlers up to this number are cancelled. */
    private volatile long cancelledUpTo;

    public Inbox(boolean isInBackground) {
        this.isInBackground = isInBackground;
        id = mail.id;
        OPEN.put(id, this);
    }

    public boolean isClosing() {
        return isClosing;
    }

    /** Adds a handler. Returns 0, {@link #CLOSED} or the OpenCL error code. */
    public int add(Tracked event, Source source, Object handler, boolean isRouted) {
        if (source.needsWitnesses || Labels.isObserved || isInBackground && source.runsInFlush) {
            return addWitnessed(event, source, handler, isRouted);
        }
        BriefLock.lock();
        try {
            if (isClosing || event.isGone()) {
                return isClosing ? CLOSED : Wait.INVALID_EVENT;
            }
            waits.add(Wait.obtain(event, source, handler, isRouted));
        } finally {
            sleepers.unlockAndWake();
        }
        return 0;
    }

    /** False if the mailbox is closing. */
    public boolean post(Runnable task) {
        BriefLock.lock();
        try {
            if (!isClosing) {
                mail.addTask(task);
            }
            return !isClosing;
        } finally {
            sleepers.unlockAndWake();
        }
    }

    /** Counts a task as pending that {@link #fulfil} will post. False if the mailbox is closing. */
    public boolean expect(Cancellable task) {
        BriefLock.lock();
        try {
            return !isClosing && expected.add(task);
        } finally {
            BriefLock.unlock();
        }
    }

    /** Does nothing if the task has been cancelled. */
    public void fulfil(Cancellable task) {
        BriefLock.lock();
        try {
            if (expected.remove(task)) {
                mail.addTask(task);
            }
        } finally {
            sleepers.unlockAndWake();
        }
    }

    public int drain(boolean timed, long deadline) {
        // The volatile read keeps the JIT from hoisting the plain ones out of a loop that polls.
        boolean isEmpty = isFreed || waits.count == 0 && mail.isEmpty();
        return !isEmpty && reader.tryLock() ? drainAndUnlock(timed, deadline) : 0;
    }

    /** Drains and sleeps until {@code isDone}, or without that until something has run. Returns how many ran. */
    public int drainUntil(BooleanSupplier isDone, long nanos) throws InterruptedException {
        long deadline = System.nanoTime() + nanos;
        int ran = 0;
        for (boolean isDrowsy = false;; isDrowsy = true) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (isDrowsy) {
                prepareToBeWoken();
            }
            try {
                boolean isLocked = reader.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                boolean canRun = isLocked && canRun();
                int more = isLocked ? drainAndUnlock(false, 0, isDrowsy) : 0;
                ran += more;
                long left = deadline - System.nanoTime();
                if (left <= 0 || (isDone == null ? ran > 0 || !canRun : isDone.getAsBoolean())) {
                    return ran;
                } else if (isDrowsy && more == 0) {
                    sleepers.sleep(left);
                }
            } finally {
                if (isDrowsy) {
                    sleepers.leave();
                }
            }
        }
    }

    public long pending() {
        BriefLock.lock();
        try {
            long started = 0;
            for (Drain drain : drains) {
                started += drain == null ? 0 : drain.started();
            }
            return isFreed ? 0 : waits.count - started + expected.size() + mail.backlog();
        } finally {
            BriefLock.unlock();
        }
    }

    /** Cancels the game's own handlers, tasks and futures, and forgets the tickets. */
    public void cancelPending() {
        List<Object> cancelled = new ArrayList<>();
        List<Wait> tasks = new ArrayList<>();
        BriefLock.lock();
        try {
            cancelledUpTo = waits.latest;
            cancelled.addAll(expected);
            expected.clear();
            Waits.takeAll(mail.tasks, task -> true, tasks);
            mail.taskCount = 0;
            for (Wait task : tasks) {
                cancelled.add(task.handler);
                Wait.retire(task);
            }
        } finally {
            BriefLock.unlock();
        }
        Tickets.forgetAll(this);
        cancel(this::isCancelled);
        cancelled.forEach(Cancellable::cancel);
    }

    /**
     * Gives the routed handlers of a context, or of all if its serial is 0, to another mailbox or else back to the
     * driver.
     */
    public void handOver(int contextSerial, Inbox heir) {
        Predicate<Wait> isOfContext = wait -> contextSerial == 0 || wait.source.contextSerial == contextSerial;
        for (Wait wait : takeAll(isOfContext.and(it -> it.isRouted))) {
            boolean isCountedAgain = heir != null && heir.add(wait.event, wait.source, wait.handler, true) == 0
                    || Dispatch.leaveToDriver(wait);
            BriefLock.lock();
            Waits.registered -= isCountedAgain ? 1 : 0;
            Waits.ended -= isCountedAgain ? 1 : 0;
            Waits.delivered += isCountedAgain ? 0 : 1;
            BriefLock.unlock();
            wait.discard();
        }
    }

    public void close() {
        BriefLock.lock();
        boolean isFirst = !isClosing;
        isClosing = true;
        BriefLock.unlock();
        if (isFirst) {
            Native.removeRoutesTo(id);
            finishClosing();
        }
    }

    public void wake() {
        sleepers.wake();
    }

    static Collection<Inbox> all() {
        return OPEN.values();
    }

    static void wake(int id) {
        Inbox inbox = OPEN.get(id);
        if (inbox != null) {
            inbox.wake();
        }
    }

    /** How much a drain would run now. */
    long backlog() {
        return isInBackground ? 0 : mail.backlog() + Backlog.of(waits);
    }

    boolean isCancelled(Wait wait) {
        return wait.number <= cancelledUpTo && !wait.isRouted;
    }

    boolean mayFlush(Source source) {
        return !(isInBackground && source.runsInFlush);
    }

    private int addWitnessed(Tracked event, Source source, Object handler, boolean isRouted) {
        int flags = !Labels.isObserved ? 0 : Wire.OF_HANDLER | Labels.ofSite(handler);
        Wait wait = Wait.obtainForWitness(event, source, handler, isRouted);
        if (wait == null) {
            return Wait.INVALID_EVENT;
        }
        int error = Wait.INVALID_EVENT;
        try {
            error = wait.callWitness(id, flags);
        } finally {
            Wait.lockAsWitnessed();
            try {
                error = error == 0 && isClosing ? CLOSED : error;
                if (error == 0) {
                    waits.add(wait);
                }
            } finally {
                sleepers.unlockAndWake();
            }
        }
        if (error != 0) {
            wait.discard();
        } else if (!mayFlush(source)) {
            Wait.flush(source, 1);
        }
        return error;
    }

    private boolean canRun() {
        return !isFreed && !isAsking && depth < DEEPEST_DRAIN;
    }

    private int drainAndUnlock(boolean timed, long deadline) {
        return drainAndUnlock(timed, deadline, false);
    }

    private int drainAndUnlock(boolean timed, long deadline, boolean beforeSleep) {
        try {
            int ran = runArrived(timed, deadline);
            if (ran == 0 && beforeSleep && canRun()) {
                prepareSleep();
            }
            return ran;
        } finally {
            reader.unlock();
            if (isClosing) {
                finishClosing();
            }
        }
    }

    private int runArrived(boolean timed, long deadline) {
        if (!canRun()) {
            return 0;
        } else if (drains[depth] == null) {
            drains[depth] = new Drain(this, waits, mail);
        }
        if (depth > 0) {
            BriefLock.lock();
            try {
                drains[depth - 1].putBack();
            } finally {
                BriefLock.unlock();
            }
        }
        long cancelledBefore = cancelledUpTo;
        int ran;
        try {
            ran = drains[depth++].run(timed, deadline);
        } finally {
            depth--;
        }
        BriefLock.lock();
        try {
            if (depth == 0) {
                waits.dropEmptyLists();
            }
        } finally {
            // Another sleeper may be waiting for this mail, or for a witness that has gone with it.
            if (ran > 0) {
                sleepers.unlockAndWake();
            } else {
                BriefLock.unlock();
            }
        }
        if (cancelledUpTo != cancelledBefore) {
            // Another thread cancelled, and missed those that were in hand.
            cancel(this::isCancelled);
        }
        return ran;
    }

    /** Leaves a driver's callback on the first event of each list, which then wakes the sleepers. */
    private void prepareSleep() {
        for (int index = 0; index < waits.lists.size(); index++) {
            BriefLock.lock();
            PendingList list = waits.lists.get(index);
            Wait first = list.poll();
            BriefLock.unlock();
            if (first == null) {
                continue;
            }
            isAsking = true;
            try {
                // A driver refuses a callback for an event that has ended, if at all.
                if (first.witness == 0 && first.callWitness(id, 0) != 0) {
                    first.accept(Native.askStatus(first.source.contextSerial, first.event.address));
                }
                if (first.isHeard()) {
                    wake();
                }
            } finally {
                isAsking = false;
                BriefLock.lock();
                list.putBack(first);
                BriefLock.unlock();
            }
        }
    }

    /** If another thread is draining, that one comes here when it is done. */
    private void finishClosing() {
        if (!reader.tryLock()) {
            return;
        }
        try {
            if (canRun() && !isFinishing) {
                finish();
            }
            if (isFreed && depth == 0 && OPEN.remove(id, this)) {
                Native.freeMailbox(id);
            }
        } finally {
            reader.unlock();
        }
    }

    private void finish() {
        isFinishing = true;
        try {
            runUntilOnlyGatedWorkIsLeft();
            cancel(wait -> true);
            Native.closeMailbox(id);
            runArrived(false, 0);
            Tickets.forgetAll(this);
            isFreed = true;
            wake();
        } finally {
            isFinishing = false;
        }
    }

    private void runUntilOnlyGatedWorkIsLeft() {
        runArrived(false, 0);
        handOver(0, null);
        boolean wasInterrupted = false;
        for (boolean isDone = false; !isDone; sleepers.leave()) {
            prepareToBeWoken();
            // Asked before the drain, so that work whose gate opens in between is run and not cancelled.
            isDone = !expectsAny() && !Backlog.hasWorkUnderWay(waits);
            if (runArrived(false, 0) > 0) {
                isDone = false;
            } else if (!isDone) {
                prepareSleep();
                wasInterrupted |= Thread.interrupted();
                sleepers.sleep(CLOSING_PAUSE);
            }
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean expectsAny() {
        BriefLock.lock();
        boolean any = !expected.isEmpty();
        BriefLock.unlock();
        return any;
    }

    private void cancel(Predicate<Wait> condition) {
        for (Wait wait : takeAll(condition)) {
            Cancellable.cancel(wait.handler);
            wait.discard();
        }
    }

    private List<Wait> takeAll(Predicate<Wait> condition) {
        boolean isInHandler = reader.isHeldByCurrentThread() && depth > 0 && !isAsking;
        BriefLock.lock();
        try {
            if (isInHandler) {
                drains[depth - 1].putBack();
            }
            List<Wait> taken = waits.takeAll(condition);
            waits.countOff(taken.size());
            return taken;
        } finally {
            sleepers.unlockAndWake();
        }
    }

    /** Comes before the last look for work, so that whatever that misses finds a sleeper to wake. */
    private void prepareToBeWoken() {
        sleepers.join();
        if (!isFreed) {
            Native.announceSleep(id);
        }
    }
}
