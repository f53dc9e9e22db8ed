import java.awt.BorderLayout;
import java.util.ArrayList;
import java.util.Scanner;
import java.util.stream.Collectors;
import javax.swing.*;

public class SwingApp {
    public static void main(String[] arguments) throws Exception {
        var window = new JFrame("Editor");
        var field = new JTextArea(20, 50);
        var row = new JPanel();
        var pressed = new ArrayList<String>();
        SwingUtilities.invokeAndWait(() -> {
            for (var name : new String[] {"One", "Two", "Three"}) {
                var button = new JButton(name);
                button.addActionListener(event -> pressed.add('"' + name + '"'));
                row.add(button);
            }
            field.setLineWrap(true);
            window.add(new JScrollPane(field));
            window.add(row, BorderLayout.SOUTH);
            window.pack();
            window.setLocation(200, 150);
            window.setVisible(true);
        });
        for (var lines = new Scanner(System.in); lines.hasNextLine(); ) {
            var line = lines.nextLine();
            SwingUtilities.invokeAndWait(() -> {
                if (line.equals("clear")) field.setText("");
                var units = field.getText().chars().mapToObj(c -> String.format("\\u%04x", c));
                System.out.printf("{\"text\": \"%s\", \"pressed\": %s, \"active\": %b}%n",
                    units.collect(Collectors.joining()), pressed, field.hasFocus());
            });
        }
    }
}
