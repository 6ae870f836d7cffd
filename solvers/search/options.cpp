#include "search/options.hpp"
