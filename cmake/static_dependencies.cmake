# Links the programs built here against the archives of abseil, ICU and double-conversion. Loading
# their thirty shared libraries would take several times as long as all the rest of a start.
# Were ICU's data shared, the loader would copy all 30 MB of it into the program at each start.
# Other projects that link tickvm make their own choice.

get_directory_property(imported IMPORTED_TARGETS)
list(FILTER imported INCLUDE REGEX "^(absl::|double-conversion::|ICU::)")
foreach(library IN LISTS imported)
  foreach(property IMPORTED_LOCATION IMPORTED_LOCATION_NOCONFIG IMPORTED_LOCATION_NONE
                   IMPORTED_LOCATION_RELEASE)
    get_target_property(location ${library} ${property})
    if(location)
      string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive ${location})
      set_target_properties(${library} PROPERTIES ${property} ${archive})
    endif()
  endforeach()
endforeach()
if(TARGET ICU::uc)
  set_property(TARGET ICU::i18n APPEND PROPERTY INTERFACE_LINK_LIBRARIES ICU::uc)
  set_property(TARGET ICU::uc APPEND PROPERTY INTERFACE_LINK_LIBRARIES ICU::data)
endif()
