<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.quarry</groupId>
    <artifactId>quarry</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>chubby-lite</artifactId>
  <packaging>pom</packaging>
  <description>Locks, sessions and small files.</description>

  <modules>
    <module>client</module>
    <module>server</module>
  </modules>
</project>
