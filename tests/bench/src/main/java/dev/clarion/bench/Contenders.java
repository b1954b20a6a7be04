package dev.clarion.bench;

import dev.clarion.bench.run.Contender;

/** Who runs the event loop. */
final class Contenders {
    static final Contender NO_CALLBACK = new Contender("no-callback", "lwjgl2.Events$NoCallback");
    static final Contender DRIVER_ONLY = new Contender("driver-only", "lwjgl2.Events$NativeCallback");
    static final Contender BARE_JNI = new Contender("bare-jni", "lwjgl2.Events$BareUpcall");
    static final Contender BARE_FFM = BARE_JNI.as("bare-ffm", "-Dbench.ffm=true").whereFfmIs();

    static final Contender STOCK = new Contender("stock", "lwjgl2.Events$StockApi");
    static final Contender JOCL = new Contender("jocl", "jocl.JoclEvents");

    /** On JDK 25 LWJGL 3 uses FFM unless its jar is read as for an older JDK. */
    private static final String LIBFFI = "-Djdk.util.jar.version=24";
    private static final Contender USUAL = new Contender("lwjgl3-usual", "lwjgl3.Events$Usual");
    private static final Contender SHARED = new Contender("lwjgl3-shared", "lwjgl3.Events$Shared");
    static final Contender LWJGL3_USUAL = USUAL.as(USUAL.name, LIBFFI);
    static final Contender LWJGL3_USUAL_FFM = USUAL.as("lwjgl3-usual-ffm").whereFfmIs();
    static final Contender LWJGL3_SHARED = SHARED.as(SHARED.name, LIBFFI);
    static final Contender LWJGL3_SHARED_FFM = SHARED.as("lwjgl3-shared-ffm").whereFfmIs();

    static final Contender LWJGL3_POLLING = new Contender("lwjgl3-polling", "lwjgl3.Events$Polling");
    static final Contender LWJGL3_MAILBOX = new Contender("lwjgl3-mailbox", "lwjgl3.Events$InMailbox").withAgent();
    static final Contender LWJGL3_AFTER = new Contender("lwjgl3-after", "lwjgl3.Events$After").withAgent();

    /** With its default choice of crossing. */
    static final Contender CLARION = clarion(STOCK);
    static final Contender CLARION_JNI = CLARION.as("clarion-jni", "-Dclarion.crossing=jni").whereFfmIs();
    static final Contender CLARION_FFM = CLARION.as("clarion-ffm", "-Dclarion.crossing=ffm").whereFfmIs();
    static final Contender MAILBOX = new Contender("mailbox", "lwjgl2.Deliveries$Handlers").withAgent();
    static final Contender AFTER = new Contender("after", "lwjgl2.Deliveries$After").withAgent();
    static final Contender ROUTED = new Contender("routed", "lwjgl2.Deliveries$Routed").withAgent();
    static final Contender TICKETS = new Contender("tickets", "lwjgl2.Deliveries$Tickets").withAgent();
    static final Contender FUTURES = new Contender("futures", "lwjgl2.Deliveries$Future").withAgent();

    private Contenders() {}

    static Contender clarion(Contender stock) {
        return stock.withAgent("clarion", "");
    }

    static Contender delivery(String name, String workload, String... options) {
        return new Contender(name, "lwjgl2.Deliveries$" + workload).withAgent().as(name, options);
    }

    static Contender queued(Contender peer) {
        return peer.as(peer.name + "+queue", "-Dbench.queued=true");
    }

    static Contender withoutHooks(Contender clarion) {
        return clarion.as("without-hooks", "-Dclarion.library=$FOLDER/without-hooks/libclarion.so");
    }
}
