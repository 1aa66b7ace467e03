// Works each piece's answer out from how many files and ranks lie between the squares.
import java.util.Scanner;

public class Formula {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int queries = Integer.parseInt(in.next());
        for (int i = 0; i < queries; i++) {
            String from = in.next();
            String to = in.next();
            int dx = Math.abs(from.charAt(0) - to.charAt(0));
            int dy = Math.abs(from.charAt(1) - to.charAt(1));
            if (dx == 0 && dy == 0) {
                System.out.println("0 0 0 0");
                continue;
            }
            int rook = dx == 0 || dy == 0 ? 1 : 2;
            int queen = dx == dy ? 1 : rook;
            String bishop = (dx + dy) % 2 == 1 ? "Inf" : dx == dy ? "1" : "2";
            System.out.println(Math.max(dx, dy) + " " + queen + " " + rook + " " + bishop);
        }
    }
}
