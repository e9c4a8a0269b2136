<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.quarry</groupId>
    <artifactId>quarry</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gfs-master</artifactId>
  <description>Namespace, chunk table, leases, placement, repair and garbage collection.</description>

  <dependencies>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>gfs-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.quarry</groupId>
      <artifactId>consensus</artifactId>
    </dependency>
    <dependency>
      <groupId>com.carrotsearch</groupId>
      <artifactId>hppc</artifactId>
      <version>0.10.0</version>
    </dependency>
  </dependencies>
</project>
