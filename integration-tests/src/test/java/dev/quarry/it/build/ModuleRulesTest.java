package dev.quarry.it.build;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.quarry.it.harness.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;

/** One system reaches another only through its client, and no client pulls in a server. */
class ModuleRulesTest {
  /** By folder, the modules that each may use, besides those that these may use. */
  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          entry("common", List.of()),
          entry("consensus", List.of("common")),
          entry("gfs-client", List.of("common")),
          entry("gfs-master", List.of("gfs-client", "consensus")),
          entry("gfs-chunkserver", List.of("gfs-client")),
          entry("chubby-lite", List.of()),
          entry("chubby-lite/client", List.of("common")),
          entry("chubby-lite/server", List.of("chubby-lite/client", "consensus")),
          entry("mr-api", List.of("gfs-client")),
          entry("mr-master", List.of("mr-api", "consensus")),
          entry("mr-worker", List.of("mr-api")),
          entry("mr-local", List.of("mr-master", "mr-worker")),
          entry("mr-examples", List.of("mr-api")));

  private static final Set<String> MAY_USE_ALL = Set.of("cli", "benchmarks", "integration-tests");
  private static final String SHIPPED = "/project/dependencies/dependency[not(scope='test')]";

  @Test
  void modulesDependOnlyOnWhatTheyMay() throws Exception {
    Map<String, String> folderOfArtifact = new HashMap<>();
    for (String module : modules("")) {
      folderOfArtifact.put(select(module, "/project/artifactId").get(0), module);
    }
    for (String module : Sets.difference(Set.copyOf(modules("")), MAY_USE_ALL)) {
      assertThat(MAY_USE).as("every module has a rule").containsKey(module);
      assertThat(select(module, SHIPPED + "[groupId='dev.quarry']/artifactId"))
          .map(folderOfArtifact::get)
          .as("what %s uses", module)
          .isSubsetOf(reachable(module).toList());
      if (!module.equals("consensus")) {
        assertThat(select(module, SHIPPED + "/groupId"))
            .as("the libraries of %s", module)
            .doesNotContain("org.rocksdb", "org.apache.ratis");
      }
    }
  }

  @Test
  void theLockClientUsesNothingOfTheServers() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.quarry.lock.server..",
            "dev.quarry.consensus..",
            "org.rocksdb..",
            "org.apache.ratis..")
        .check(
            new ClassFileImporter()
                .importPath(Command.ROOT.resolve("chubby-lite/client/target/classes")));
  }

  @Test
  void packagesHaveNoCycles() throws Exception {
    List<Path> classes =
        modules("").stream()
            .map(module -> Command.ROOT.resolve(module).resolve("target/classes"))
            .filter(Files::isDirectory)
            .toList();
    slices()
        .matching("dev.quarry.(**)")
        .should()
        .beFreeOfCycles()
        .check(
            new ClassFileImporter()
                .withImportOption(location -> !location.contains("/proto/"))
                .importPaths(classes));
  }

  private static Stream<String> reachable(String module) {
    return MAY_USE.get(module).stream()
        .flatMap(used -> Stream.concat(Stream.of(used), reachable(used)));
  }

  private static List<String> modules(String parent) throws Exception {
    List<String> all = new ArrayList<>();
    for (String child : select(parent, "/project/modules/module")) {
      String module = Path.of(parent, child).toString();
      all.add(module);
      all.addAll(modules(module));
    }
    return all;
  }

  private static List<String> select(String module, String path) throws Exception {
    Path pom = Command.ROOT.resolve(module).resolve("pom.xml");
    Object document = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(pom.toFile());
    NodeList found =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(path, document, XPathConstants.NODESET);
    return IntStream.range(0, found.getLength())
        .mapToObj(i -> found.item(i).getTextContent())
        .toList();
  }
}
