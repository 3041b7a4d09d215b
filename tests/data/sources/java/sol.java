import java.util.Scanner;

public class Main {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        for (int i = in.nextInt() + 2; i > 0; i--) in.next();
        while (in.nextInt() + in.nextInt() > 0) {
            System.out.println("COIN" + Bits.nextChoice());
            int more = in.next().equals("RAM") ? 5 : 1;
            System.out.println("DICE" + Bits.nextChoice());
            while (more-- > 0) in.next();
        }
    }
}
