/** Runs the program once for each choice in the plan, with its classes loaded afresh each time. */
final class KibitzerRunner {
    /** The choice, the turns left, the exit status, then for each unit: switched, reached. */
    static final long[] state = (long[]) java.lang.System.getProperties().get("kibitzer.state");

    /** Stands in for the class of that name where the program calls exit. */
    static final class System {
        static void exit(int status) {
            state[2] = status & 255;
            throw new Error();
        }
    }

    static int chosen() {
        return (int) state[0];
    }

    static int at(int unit) {
        state[4 + 2 * unit] = 1;
        return (int) state[3 + 2 * unit];
    }

    static boolean tick() {
        if (--state[1] < 0) throw new Error();
        return true;
    }

    static void start() {
        if (state != null) return;
        try (java.io.OutputStream report = new java.io.FileOutputStream("kibitzer-report")) {
            follow(java.nio.file.Files.readAllLines(java.nio.file.Paths.get("kibitzer-plan")), report);
        } catch (Exception unreported) {
            // The runs that have no record count as stopped.
        }
        Runtime.getRuntime().halt(0);
    }

    static long[] numbers(String line) {
        String[] words = line.split(" ");
        long[] numbers = new long[words.length];
        for (int i = 0; i < words.length; i++) numbers[i] = Long.parseLong(words[i]);
        return numbers;
    }

    static void follow(java.util.List<String> plan, java.io.OutputStream report) throws Exception {
        long[] allowance = numbers(plan.get(0)), first = null;
        java.io.FileInputStream stdin = new java.io.FileInputStream(java.io.FileDescriptor.in);
        stdin.getChannel().position(0);
        byte[] input = stdin.readAllBytes();
        java.lang.System.setErr(new java.io.PrintStream(java.io.OutputStream.nullOutputStream()));
        for (String line : plan.subList(1, plan.size())) {
            long[] run = numbers(line), own = new long[3 + 2 * 4096];
            boolean isReached = first == null;
            for (int i = 2; i < run.length; i++) {
                own[3 + 2 * (int) run[i]] = 1;
                isReached |= first[4 + 2 * (int) run[i]] == 1;
            }
            own[0] = run[0];
            own[1] = allowance[first == null ? 0 : 1];
            own[2] = isReached ? 256 : 257;
            java.io.ByteArrayOutputStream output = new java.io.ByteArrayOutputStream() {
                @Override
                public void write(byte[] bytes, int start, int length) {
                    if (size() > allowance[3]) throw new Error();
                    super.write(bytes, start, length);
                }
            };
            if (isReached) once(own, input, output);
            if (first == null && own[2] < 256) allowance[1] += 6 * (allowance[0] - own[1]);
            if (first == null) first = own;
            report.write(String.join(" ", Long.toString(run[0]), Long.toString(own[2]), Integer.toString(output.size())).concat("\n").getBytes());
            output.writeTo(report);
        }
    }

    static void once(long[] own, byte[] input, java.io.OutputStream output) throws Exception {
        String[] command = java.lang.System.getProperty("sun.java.command").split(" ");
        java.net.URL[] folder = {KibitzerRunner.class.getProtectionDomain().getCodeSource().getLocation()};
        java.lang.System.getProperties().put("kibitzer.state", own);
        java.lang.System.setIn(new java.io.ByteArrayInputStream(input));
        java.lang.System.setOut(new java.io.PrintStream(output, true, "UTF-8"));
        ClassLoader loader = new java.net.URLClassLoader(folder, ClassLoader.getPlatformClassLoader());
        try {
            java.lang.reflect.Method main = Class.forName(command[0], true, loader).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) java.util.Arrays.copyOfRange(command, 1, command.length));
            if (own[1] >= 0) own[2] = 0;
        } catch (Throwable ended) {
            // The state says whether it called exit.
        }
    }
}
