import java.math.*;
import java.util.*;

/** Makes the call whose place is the program's argument. */
public class KibitzerCalls {
    interface KibitzerValue {
        Object get() throws Throwable;
    }

    interface KibitzerAction {
        void run() throws Throwable;
    }

    static void kibitzerMake(KibitzerAction call) throws Throwable {
        call.run();
    }

    /** What a method prints on its way to a value goes to stderr. */
    static void kibitzerMake(KibitzerValue call) throws Throwable {
        java.io.PrintStream out = System.out;
        System.setOut(System.err);
        Object value = call.get();
        System.setOut(out);
        kibitzerShow(value);
    }

    static void kibitzerShow(Object value) {
        String inBrackets = java.util.Arrays.deepToString(new Object[] {value});
        System.out.println(inBrackets.substring(1, inBrackets.length() - 1));
    }

    public static void main(String[] arguments) throws Throwable {
        switch (Integer.parseInt(arguments[0])) {
// CASES
        }
        System.out.flush();
    }

// CALLS
}
