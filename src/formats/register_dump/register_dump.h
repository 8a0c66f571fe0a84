#pragma once

#include "formats/format.h"

// Tables with a row for each register and a column for each stop of a debugger, as in the
// workbooks of Pan, Sheldon and Mishra:
//
//     program location,main(1901)
//     "pc(hex, dec, oct)","Hex: 0001889c, Dec: 100508, Oct: 0304234, At: main() + 0x68"
//     pc(bin),"Bin: 0000,0000,0000,0001,1000,1000,1001,1100"
//
// A cell may also be just "0x1889c".
namespace telltale::formats {

bool is_register_dump(std::string_view head);
std::vector<Recording> read_register_dump(const ReadJob& job);

}  // namespace telltale::formats
