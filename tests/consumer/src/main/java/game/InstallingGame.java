package game;

import dev.clarion.Clarion;
import dev.clarion.InstallException;

/** Installs Clarion itself and plays both other games, or the stock one alone where Clarion refuses. */
public final class InstallingGame {
    private InstallingGame() {
    }

    public static void main(String[] arguments) throws Exception {
        try {
            Clarion.install();
            MailboxGame.main(arguments);
        } catch (InstallException refusal) {
            System.out.println("refused: " + refusal.getMessage());
        }
        StockGame.main(arguments);
    }
}
