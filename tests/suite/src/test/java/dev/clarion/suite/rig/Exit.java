package dev.clarion.suite.rig;

/** The ways in which a game ends, each with a status of its own. */
public enum Exit {
    SYSTEM_EXIT(41), HALT(42), RETURN(0);

    public final int status;

    Exit(int status) {
        this.status = status;
    }

    /** To be called last in main. */
    public void take() {
        if (this == SYSTEM_EXIT) System.exit(status);
        if (this == HALT) Runtime.getRuntime().halt(status);
    }
}
