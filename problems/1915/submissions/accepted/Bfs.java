// Plain breadth-first search.
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Scanner;

public class Bfs {
    static final int[] DX = {1, 2, 2, 1, -1, -2, -2, -1};
    static final int[] DY = {2, 1, -1, -2, -2, -1, 1, 2};

    static int bfs(int side, int startX, int startY, int targetX, int targetY) {
        boolean[][] visited = new boolean[side][side];
        Queue<int[]> queue = new ArrayDeque<>();
        visited[startX][startY] = true;
        queue.add(new int[] {startX, startY, 0});
        while (true) {
            int[] now = queue.remove();
            if (now[0] == targetX && now[1] == targetY) {
                return now[2];
            }
            for (int i = 0; i < 8; i++) {
                int x = now[0] + DX[i];
                int y = now[1] + DY[i];
                if (x >= 0 && x < side && y >= 0 && y < side && !visited[x][y]) {
                    visited[x][y] = true;
                    queue.add(new int[] {x, y, now[2] + 1});
                }
            }
        }
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int scenarios = in.nextInt();
        for (int i = 0; i < scenarios; i++) {
            int side = in.nextInt();
            System.out.println(bfs(side, in.nextInt(), in.nextInt(), in.nextInt(), in.nextInt()));
        }
    }
}
