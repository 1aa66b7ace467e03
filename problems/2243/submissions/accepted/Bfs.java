// Plain breadth-first search.
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Scanner;

public class Bfs {
    static final int[] DX = {1, 2, 2, 1, -1, -2, -2, -1};
    static final int[] DY = {2, 1, -1, -2, -2, -1, 1, 2};

    static int bfs(String from, String to) {
        boolean[][] visited = new boolean[8][8];
        Queue<int[]> queue = new ArrayDeque<>();
        queue.add(new int[] {from.charAt(0) - 'a', from.charAt(1) - '1', 0});
        while (true) {
            int[] now = queue.remove();
            if (now[0] == to.charAt(0) - 'a' && now[1] == to.charAt(1) - '1') {
                return now[2];
            }
            for (int i = 0; i < 8; i++) {
                int x = now[0] + DX[i];
                int y = now[1] + DY[i];
                if (x >= 0 && x < 8 && y >= 0 && y < 8 && !visited[x][y]) {
                    visited[x][y] = true;
                    queue.add(new int[] {x, y, now[2] + 1});
                }
            }
        }
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        StringBuilder out = new StringBuilder();
        while (in.hasNext()) {
            String from = in.next();
            String to = in.next();
            out.append("To get from ").append(from).append(" to ").append(to);
            out.append(" takes ").append(bfs(from, to)).append(" knight moves.\n");
        }
        System.out.print(out);
    }
}
