<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.quarry</groupId>
    <artifactId>chubby-lite</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>chubby-lite-client</artifactId>
  <description>The lock service's API and wire protocol.</description>

  <dependencies>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>common</artifactId>
    </dependency>
  </dependencies>
</project>
