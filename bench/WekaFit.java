import java.io.BufferedReader;
import java.io.FileReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.StringJoiner;
import weka.classifiers.Classifier;
import weka.core.AdditionalMeasureProducer;
import weka.core.Instances;

/**
 * Fits one of Weka's alternating trees to an ARFF file whose last column is the class.
 *
 * <p>Arguments: the file, the number of fits, the classifier and its options. Prints the CPU seconds of the
 * fastest fit, the number of conditions, the classes, and then each row's probabilities.
 */
public class WekaFit {
    public static void main(String[] args) throws Exception {
        Instances table = new Instances(new BufferedReader(new FileReader(args[0])));
        table.setClassIndex(table.numAttributes() - 1);
        ThreadMXBean threadBean = ManagementFactory.getThreadMXBean();
        Classifier tree = null;
        long minNanoseconds = Long.MAX_VALUE;
        for (int fit = 0; fit < Integer.parseInt(args[1]); fit++) {
            tree = Classifier.forName(args[2], Arrays.copyOfRange(args, 3, args.length));
            long start = threadBean.getCurrentThreadCpuTime();
            tree.buildClassifier(table);
            minNanoseconds = Math.min(minNanoseconds, threadBean.getCurrentThreadCpuTime() - start);
        }
        System.out.println(minNanoseconds / 1e9);
        // measureTreeSize counts the root, and for each condition a splitter node and two prediction nodes.
        System.out.println(((int) ((AdditionalMeasureProducer) tree).getMeasure("measureTreeSize") - 1) / 3);
        StringJoiner classes = new StringJoiner("\t");
        for (int index = 0; index < table.numClasses(); index++) {
            classes.add(table.classAttribute().value(index));
        }
        System.out.println(classes);
        for (int row = 0; row < table.numInstances(); row++) {
            StringJoiner line = new StringJoiner("\t");
            for (double probability : tree.distributionForInstance(table.instance(row))) {
                line.add(Double.toString(probability));
            }
            System.out.println(line);
        }
    }
}
