<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules cover what it cannot see. -->
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="500"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="IllegalImport">
      <property name="illegalPkgs" value="sun, jdk.internal, javax.annotation"/>
    </module>
    <module name="ConstantName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="PackageName"/>
    <module name="ParameterName"/>
    <module name="TypeName"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="ModifierOrder"/>
    <module name="NeedBraces"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="IllegalToken">
      <!-- Java's assert is off by default, and invariants must always be checked. -->
      <property name="tokens" value="LITERAL_ASSERT"/>
    </module>
    <module name="RegexpSinglelineJava">
      <property name="id" value="noSleep"/>
      <property name="format" value="Thread\.sleep\("/>
      <property name="message" value="Wait for a condition (in tests, with Awaitility)."/>
    </module>
  </module>
</module>
