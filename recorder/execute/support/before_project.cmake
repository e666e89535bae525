# Read before each project() of a lesson's build.
if(CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR "gpurec needs CMake 3.19 or later, and this is ${CMAKE_VERSION}")
endif()
set(GPUREC_SUPPORT "${CMAKE_CURRENT_LIST_DIR}")
set(CMAKE_CUDA_COMPILER "${GPUREC_SUPPORT}/bin/nvcc")
set(ENV{CUDA_NVCC_EXECUTABLE} "${GPUREC_SUPPORT}/bin/nvcc") # for FindCUDA
include_guard(GLOBAL)

# Many projects name their author's toolkit by its path.
function(gpurec_keep_compiler variable access)
  if(access STREQUAL MODIFIED_ACCESS)
    set(${variable} "${GPUREC_SUPPORT}/bin/nvcc" PARENT_SCOPE)
  endif()
endfunction()
variable_watch(CMAKE_CUDA_COMPILER gpurec_keep_compiler)

# Other days are not in a lesson's copy of the course.
macro(add_subdirectory gpurec_folder)
  get_filename_component(gpurec_path "${gpurec_folder}" ABSOLUTE)
  if(EXISTS "${gpurec_path}/CMakeLists.txt")
    _add_subdirectory(${ARGV})
  endif()
endmacro()

# Nothing is installed, and these would miss the other days' targets.
function(install)
endfunction()
function(export)
endfunction()

include("${GPUREC_SUPPORT}/targets.cmake")
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL gpurec_adjust_targets)
