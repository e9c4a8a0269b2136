<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the jars of Apache Spark. Nothing is built from it: see spark-peer. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>peers</groupId>
  <artifactId>spark-peer</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <spark.version>4.3.0</spark.version>
    <hadoop.jobs.version>3.4.2</hadoop.jobs.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
    </dependency>
    <!-- For TeraOutputFormat. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-mapreduce-examples</artifactId>
      <version>${hadoop.jobs.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
