<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.quarry</groupId>
    <artifactId>chubby-lite</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>chubby-lite-server</artifactId>
  <description>The lock service, a role of the masters.</description>

  <dependencies>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>chubby-lite-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>consensus</artifactId>
    </dependency>
  </dependencies>
</project>
