<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.quarry</groupId>
    <artifactId>quarry</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>cli</artifactId>
  <description>The quarry command, the wiring of roles into a node, and the distribution.</description>

  <dependencies>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>gfs-master</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>gfs-chunkserver</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>mr-master</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>mr-worker</artifactId>
    </dependency>
  </dependencies>
</project>
