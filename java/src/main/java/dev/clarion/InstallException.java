package dev.clarion;

/** Clarion could not be installed, and LWJGL is as it was. The message names the cause and the remedy. */
public final class InstallException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    /**
     * Makes one.
     *
     * @param message the cause and the remedy
     * @param cause what was thrown, or null
     */
    public InstallException(String message, Throwable cause) {
        super(message, cause);
    }
}
