# Only the headers, of any JDK from 11 on: the agent finds the JVM that loads it at run time.
find_program(JVM_EXPORTER_JAVAC javac HINTS $ENV{JAVA_HOME}/bin REQUIRED)
file(REAL_PATH ${JVM_EXPORTER_JAVAC} javac)
cmake_path(SET jdk_include NORMALIZE ${javac}/../../include)
if(NOT EXISTS ${jdk_include}/jvmti.h)
  message(FATAL_ERROR "There is no jvmti.h in ${jdk_include}: set JAVA_HOME to a JDK.")
endif()
jvm_exporter_header_library(jni_headers ${jdk_include} ${jdk_include}/linux)
