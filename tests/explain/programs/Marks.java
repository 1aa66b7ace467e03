// Mistake: the set is never emptied.
import java.util.*;
class Marks {
    static Set<Character> letters = new HashSet<>();
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        while (n-- > 0) {
            for (char c : in.next().toCharArray()) letters.add(c);
            System.out.println(letters.size());
        }
    }
}
