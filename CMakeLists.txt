cmake_minimum_required(VERSION 4.4)
project(cladence CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The toolchain's include directory also holds host headers, so only these are linked in.
set(LIBRARY_HEADERS "" CACHE PATH "Directory that holds the header-only libraries")
set(libraries ${CMAKE_BINARY_DIR}/libraries)
file(MAKE_DIRECTORY ${libraries})
foreach(library boost eigen3/Eigen fast_float fmt)
  cmake_path(GET library FILENAME name)
  file(CREATE_LINK ${LIBRARY_HEADERS}/${library} ${libraries}/${name} SYMBOLIC)
endforeach()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/cpp/(bindings|tests)/")
add_library(cladence_core STATIC ${core_sources})
target_include_directories(cladence_core PUBLIC cpp)
target_include_directories(cladence_core SYSTEM PUBLIC ${libraries})
# Boost's exceptions would link the streams and locales, and WebAssembly emulates long double in software.
target_compile_definitions(cladence_core PUBLIC
  FMT_USE_LOCALE=0 EIGEN_NO_IO BOOST_MATH_PROMOTE_DOUBLE_POLICY=false)
foreach(error DOMAIN POLE OVERFLOW EVALUATION ROUNDING)
  target_compile_definitions(cladence_core PUBLIC BOOST_MATH_${error}_ERROR_POLICY=ignore_error)
endforeach()
target_compile_options(cladence_core PUBLIC -Wall -Wextra -Werror -Wno-missing-field-initializers)

if(EMSCRIPTEN)
  target_compile_options(cladence_core PUBLIC
    -msimd128 -fwasm-exceptions -Wno-missing-designated-field-initializers
    -flto -fvisibility=hidden -fvirtual-function-elimination -fno-c++-static-destructors)
  # -O2 throughout would add a fifth to the download, so only the inner loops get it.
  set(inner_loop_files
    compression optimizer cholesky propagator radau random sorting search_space
    ages checks splits tree tree_builder newick tokenizer writer balance beta beta_likelihood gamma
    rate_contrasts rate_features rate_variation relative_rates resolved_tree branches forward_process
    age_distribution dated_likelihood dated_simulator episodic_distribution gauss_rule likelihood_terms missing_species
    piecewise_distribution protracted_distribution protracted_special_cases varying_rates age_summary newton_fitter
    diversity_likelihood species_chain pruner survival reconstructed_process
    bidiagonal_propagator chain_likelihood clock_process dated_branches extinction_likelihood phase_type
    descendant_table tip_conditioner)
  set_source_files_properties(${core_sources} PROPERTIES COMPILE_OPTIONS -Oz)
  foreach(name ${inner_loop_files})
    set(sources ${core_sources})
    list(FILTER sources INCLUDE REGEX "/${name}\\.cpp$")
    if(NOT sources)
      message(FATAL_ERROR "inner_loop_files lists ${name}, which is not a source file.")
    endif()
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O2)
  endforeach()

  file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  add_executable(cladence ${binding_sources})
  set_target_properties(cladence PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/..)
  target_link_libraries(cladence PRIVATE cladence_core)
  target_compile_options(cladence PRIVATE -Oz)
  target_link_options(cladence PRIVATE
    -flto -msimd128 -fwasm-exceptions -lembind -Wno-version-check
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=instantiateWasm
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB
    -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sFILESYSTEM=0 --profiling-funcs)

  # Similar functions compress better when they are adjacent, so they keep their names until they are sorted.
  execute_process(COMMAND em-config BINARYEN_ROOT OUTPUT_VARIABLE binaryen OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  set(features simd exception-handling bulk-memory sign-ext nontrapping-float-to-int)
  list(TRANSFORM features PREPEND --enable-)
  add_custom_command(TARGET cladence POST_BUILD WORKING_DIRECTORY $<TARGET_FILE_DIR:cladence>
    COMMAND ${CMAKE_COMMAND} -E rename cladence.wasm cladence-named.wasm
    COMMAND ${binaryen}/bin/wasm-opt cladence-named.wasm ${features} -Oz --reorder-functions-by-name --strip-debug
            -o cladence.wasm)
else()
  # The native build exists to run the unit tests under sanitizers.
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "The native tests need GCC 16 or later, not ${CMAKE_CXX_COMPILER_ID} "
                        "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to its path.")
  endif()
  find_package(GTest 1.18 CONFIG REQUIRED)

  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  # UBSan's pointer checks would add half to the compile time, and ASan reports the invalid accesses that follow.
  target_compile_options(cladence_core PUBLIC
    ${sanitizers} -fno-sanitize=null,alignment,vptr,pointer-overflow,object-size -Og -g1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(cladence_core PUBLIC ${sanitizers})
  target_precompile_headers(cladence_core PRIVATE <bits/stdc++.h>)

  file(GLOB test_sources CONFIGURE_DEPENDS cpp/tests/*_test.cpp)
  add_executable(cladence_tests ${test_sources})
  target_link_libraries(cladence_tests PRIVATE cladence_core GTest::gtest_main)
  target_precompile_headers(cladence_tests REUSE_FROM cladence_core)
endif()
