# This folder's test is a script: see `run`.
add_test(NAME package_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run)
set_tests_properties(package_test PROPERTIES LABELS package TIMEOUT 900 COST 100)
