<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.quarry</groupId>
    <artifactId>quarry</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gfs-client</artifactId>
  <description>The file API and the GFS wire protocol.</description>

  <dependencies>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>common</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.re2j</groupId>
      <artifactId>re2j</artifactId>
      <version>1.8</version>
    </dependency>
  </dependencies>
</project>
