tickvm_library(base DIRS . LINK ICU::uc)
