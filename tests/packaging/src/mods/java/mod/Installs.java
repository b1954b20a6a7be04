package mod;

import dev.clarion.Clarion;
import dev.clarion.InstallException;

/** Only installs, and says how that went. */
public final class Installs {
    private Installs() {
    }

    public static void main(String[] arguments) {
        try {
            Clarion.install();
        } catch (InstallException refusal) {
            System.out.println("refused: " + refusal.getMessage());
        }
        Asks.main(arguments);
    }
}
