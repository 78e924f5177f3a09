"""The lines and problems of Maven and Gradle projects, on laid-out files and composed machines."""

import pytest

from compiled import COMPILED, dpkg, lines, problems, saved_other_ways
from helpers import SCRIPT, link

MODULES = "<project><modules><module>a</module><module>./b/</module></modules></project>"
MVNW = {
    "mvnw": SCRIPT,
    ".mvn/wrapper/maven-wrapper.properties": "distributionUrl=a/maven-3.9.6.zip",
}


def gradlew(version="8.5", script=SCRIPT):
    url = f"distributionUrl=https\\://a/gradle-{version}-bin.zip\n"
    wrapper = "gradle/wrapper/gradle-wrapper"
    return {"gradlew": script, f"{wrapper}.jar": "", f"{wrapper}.properties": url}


@pytest.mark.parametrize(
    ("files", "at", "test"),
    [
        ({"pom.xml": "<project/>"}, ".", "mvn -B -ntp test"),
        ({"pom.xml": "<!-- <module>a</module>"}, ".", "mvn -B -ntp test"),
        ({"pom.xml": MODULES, **MVNW}, ".", "./mvnw -B -ntp package"),
        ({"pom.xml": "", "mvnw": SCRIPT}, ".", "mvn -B -ntp test"),
        (
            {"pom.xml": MODULES, "b/pom.xml": MODULES, "b/a/pom.xml": "", **MVNW},
            "b/a",
            "(cd ../.. && ./mvnw -B -ntp -pl b/a -am package)",
        ),
        ({"pom.xml": MODULES, "b/pom.xml": MODULES}, "b", "(cd .. && mvn -B -ntp package)"),
        ({"pom.xml": MODULES, "c/pom.xml": "", **MVNW}, "c", "../mvnw -B -ntp test"),
        ({"build.gradle": ""}, ".", "gradle test"),
        ({"settings.gradle.kts": "include", **gradlew()}, ".", "./gradlew test"),
        ({"a/build.gradle": "", **gradlew(script=b"#!/bin/sh\n")}, "a", "sh ../gradlew test"),
        ({"build.gradle": "", **gradlew(script=b"#!/bin/bash\n")}, ".", "bash ./gradlew test"),
    ],
)
def test_the_test_line(workspace_of, files, at, test):
    for saved in saved_other_ways(files):
        assert lines(workspace_of(saved, at))["test"] == test


def jdk(version, name=None):
    home = f"/usr/lib/jvm/{name or f'jdk-{version}'}"
    programs = {f"{home}/bin/{name}": COMPILED for name in ("java", "javac")}
    return programs | {f"{home}/release": f'JAVA_VERSION="{version}"\n'}


def java(version):
    """The JDK on PATH."""
    links = {f"/usr/bin/{name}": link(f"/usr/lib/jvm/own/bin/{name}") for name in ("java", "javac")}
    return jdk(version, "own") | links


def element(name, *content):
    return f"<{name}>{''.join(map(str, content))}</{name}>\n"


def compiler(*content):
    return element("plugin", element("artifactId", "maven-compiler-plugin"), *content)


def parent(name, version):
    return element("parent", element("artifactId", name), element("version", version))


def rule(name, version, *more):
    return element(f"require{name}Version", element("version", version), *more)


RELEASE_21 = element("maven.compiler.release", " 21 ")
FROM_PROPERTY = compiler(element("configuration", element("release", "${jdk}")))


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        (RELEASE_21, "21 or later"),
        (element("maven.compiler.target", "1.8"), None),
        (element("maven.compiler.target", "1.6"), "6 to 11"),
        (element("maven.compiler.target", "1.6") + element("profiles", "<jdk>"), None),
        (FROM_PROPERTY + element("jdk", 21), "21 or later"),
        (FROM_PROPERTY + element("jdk", "${jdk}"), None),
        (FROM_PROPERTY + element("jdk", 21) + element("profiles", element("jdk", 17)), None),
        (compiler(element("executions", element("configuration", element("release", 21)))), None),
        (element("java.version", 21), None),
        (
            element("parent", "spring-boot-starter-parent") + element("java.version", 21),
            "21 or later",
        ),
        (f"<!-- {RELEASE_21} -->", None),
        (element("profiles", RELEASE_21), None),
        (RELEASE_21 + "maven-toolchains-plugin", None),
        (rule("Java", "[17,22)"), None),
        (rule("Java", "[11, 12)"), "11"),
        (rule("Java", "[1.8,1.9)"), None),
        (rule("Java", 21, element("level", "WARN")), None),
        (rule("Java", "[21,)") + element("maven.compiler.release", 8), "21 or later"),
    ],
)
def test_the_java_that_a_pom_asks_for(workspace_of, text, asks):
    for saved in saved_other_ways({"pom.xml": text}):
        expected = [(f"pom.xml asks for Java {asks}, but java is 17", None)] if asks else []
        assert problems(workspace_of(saved, system=java("17.0.2"))) == expected


def test_java_home_comes_before_path_and_a_jdk_that_fits_is_named(workspace_of):
    files = {"pom.xml": MODULES + RELEASE_21, "a/pom.xml": element("parent")}
    system = java("1.8.0_412") | jdk("21.0.1") | jdk("11.0.1")
    fix = "set JAVA_HOME=/usr/lib/jvm/jdk-21.0.1"

    def found(**variables):
        return problems(workspace_of(files, "a", system, **variables))

    assert found() == [("pom.xml asks for Java 21 or later, but java is 8", fix)]
    assert found(JAVA_HOME=fix.partition("=")[2]) == []
    assert "JAVA_HOME's is 11" in found(JAVA_HOME="/usr/lib/jvm/jdk-11.0.1")[0][0]
    assert found(JAVA_HOME="/gone") == [("JAVA_HOME names a folder without Java", fix)]


@pytest.mark.parametrize(
    ("files", "is_old"),
    [
        ({"pom.xml": rule("Maven", "[${mvn},)") + element("mvn", "3.9")}, True),
        ({"pom.xml": rule("Maven", "3.6.3")}, False),
        ({"pom.xml": rule("Maven", "3.9"), **MVNW}, False),
        ({"pom.xml": parent("commons-parent", 98)}, False),
        ({"pom.xml": parent("commons-parent", 104)}, True),
        ({"pom.xml": parent("apache", 35)}, False),
        ({"pom.xml": parent("apache", 36)}, True),
        ({"pom.xml": parent("apache", 36) + element("minimalMavenBuildVersion", "3.6")}, False),
    ],
)
def test_maven_that_is_too_old(workspace_of, files, is_old):
    system = dpkg("maven", "3.8.7", "/usr/share/maven/bin/mvn")
    answer = workspace_of(files, system=system | {"/usr/bin/mvn": link("/usr/share/maven/bin/mvn")})
    assert problems(answer) == [("pom.xml asks for mvn >=3.9, but mvn is 3.8.7", None)] * is_old


TOOLCHAINS = element("plugin", "maven-toolchains-plugin", element("goal", "toolchain"))


@pytest.mark.parametrize(
    ("files", "system", "is_lacking"),
    [
        ({"pom.xml": compiler() + TOOLCHAINS}, {}, True),
        ({"pom.xml": TOOLCHAINS}, {"/home/me/.m2/toolchains.xml": ""}, False),
        ({"pom.xml": TOOLCHAINS, ".mvn/maven.config": "--toolchains=ours.xml"}, {}, False),
        ({"pom.xml": TOOLCHAINS + element("plugin", "toolchains-maven-plugin")}, {}, False),
        ({"pom.xml": element("pluginManagement", TOOLCHAINS)}, {}, False),
        ({"pom.xml": element("profiles", TOOLCHAINS)}, {}, False),
    ],
)
def test_a_pom_that_needs_a_list_of_toolchains(workspace_of, files, system, is_lacking):
    found = problems(workspace_of(files, system=system))
    assert ["toolchains.xml, which does not exist" in text for text, _ in found] == [
        True
    ] * is_lacking


def test_an_old_maven_is_given_no_option_that_it_lacks(workspace_of):
    old = {".mvn/wrapper/maven-wrapper.properties": "distributionUrl=a/apache-maven-3.5.4-bin.zip"}
    assert lines(workspace_of({"pom.xml": ""} | MVNW | old))["test"] == "./mvnw -B test"


TOOLCHAIN = "java { toolchain { languageVersion = JavaLanguageVersion.of(21) } }\n"


@pytest.mark.parametrize(
    ("build", "more", "cause"),
    [
        ("sourceCompatibility = JavaVersion.VERSION_21\n", {}, "Java 21 or later"),
        ("// sourceCompatibility = 8\nsourceCompatibility '21'\n", {}, "Java 21 or later"),
        ("sourceCompatibility = JavaVersion.VERSION_1_8\n", {}, None),
        ("sourceCompatibility = 21\nsourceCompatibility = older\n", {}, None),
        ("sourceCompatibility = 21\n", {"gradle.properties": "org.gradle.java.home=a"}, None),
        ("", gradlew("9.1.0"), "Gradle asks for Java 17 or later"),
        (TOOLCHAIN, {}, "exactly JDK 21, but java is 11"),
        ("kotlin { jvmToolchain(8) }\n", {}, "exactly JDK 8"),
        (TOOLCHAIN.replace("21", "17"), {}, None),
        (TOOLCHAIN, {"settings.gradle": "id 'org.gradle.toolchains.foojay-resolver'"}, None),
        (TOOLCHAIN, gradlew("7.6"), None),
        ("", gradlew(script=b"#!/bin/sh\r\n"), "gradlew cannot start with CRLF"),
    ],
)
def test_what_stands_in_gradle_s_way(workspace_of, build, more, cause):
    for saved in saved_other_ways({"build.gradle": build} | gradlew() | more):
        found = problems(workspace_of(saved, system=java("11.0.1") | jdk("17.0.2")))
        assert [cause in text for text, _ in found] == ([True] if cause else [])


@pytest.mark.parametrize(
    ("gradle", "in_use", "asks"),
    [("6.9.4", 17, "8 to 15"), ("7.6", 21, "8 to 19"), ("8.14", 25, "8 to 24"), ("7.0", 17, None)],
)
def test_a_jdk_that_is_too_new_for_the_wrapper_s_gradle(workspace_of, gradle, in_use, asks):
    system = java(f"{in_use}.0.1") | jdk("11.0.1")
    cause = f"gradlew's Gradle asks for Java {asks}, but java is {in_use}"
    expected = [(cause, "set JAVA_HOME=/usr/lib/jvm/jdk-11.0.1")] if asks else []
    assert problems(workspace_of({"build.gradle": ""} | gradlew(gradle), system=system)) == expected
