// Calls into plugin.c.
public class Host {
    static native int total();

    public static void main(String[] arguments) {
        System.load(arguments[0]);
        System.out.println(total());
    }
}
