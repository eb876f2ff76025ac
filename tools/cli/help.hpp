#pragma once

namespace memplan::cli {

inline constexpr const char* program_footer = R"(Examples:
  memplan plan model.yaml -o plan.json
  memplan advise model.yaml --capacity 6GiB
  memplan verify model.yaml plan.json
  memplan run plan.json
  memplan plan --help

Exit status:
  0 done                  3 proved not to fit --capacity
  1 the plan is wrong     4 no fit found within the budget
  2 bad input or usage    5 device failure)";

inline constexpr const char* plan_footer = R"(Examples:
  memplan plan model.yaml -o plan.json -o plan.h
  memplan plan model.onnx --dim batch=8 --capacity 6GiB
  memplan plan model.onnx --dim batch=1..8 --dim seq=1..2048
  memplan plan model.onnx --fit batch --capacity 6GiB
  memplan plan train.yaml --recompute --capacity 6GiB
  memplan plan model.onnx --dim batch=1 --alias all --external 'image*'
  memplan plan lstm.yaml --dim sequence=32,64,128 --order min-peak
  memplan plan decode.onnx --dim past=0..2047 --tie 'present.*=past.*'
  memplan plan prefill.yaml decode.yaml -o plan.json
  memplan plan model.tflite -o planned.tflite
  memplan plan model.tflite --overlap-ops CONV_2D,ADD -o planned.tflite
  memplan plan unet.onnx --slices --alias all
  memplan plan net-symbol.json --shape data=1x3x224x224
  memplan plan lifetimes.csv --time-limit 30s -o offsets.csv)";

inline constexpr const char* advise_footer =
    R"(It changes no flag that you give. With --capacity, it ends with a command that fits.

Examples:
  memplan advise model.onnx --dim batch=8
  memplan advise train.yaml --capacity 6GiB
  memplan advise model.tflite --capacity 40KiB -o advice.html)";

inline constexpr const char* compare_footer = R"(Examples:
  memplan compare model.onnx --dim batch=8
  memplan compare step.csv --strategies auto --baseline pytorch
  memplan compare lstm.yaml --dim sequence=32,64,128 --shared
  memplan compare models/*.tflite --format csv)";

inline constexpr const char* verify_footer =
    R"(A flag that you leave out takes its value from the plan, not from the defaults above.

Examples:
  memplan verify model.yaml plan.json
  memplan verify model.yaml plan.json --inputs keep --alias views
  memplan verify lifetimes.csv offsets.csv
  memplan verify planned.tflite)";

inline constexpr const char* run_footer = R"(Examples:
  memplan run plan.json
  memplan run model.yaml --dim batch=8 --device cuda:0)";

inline constexpr const char* report_footer = R"(Examples:
  memplan report plan.json -o page.html
  memplan report model.onnx --dim batch=8 -o map.svg)";

inline constexpr const char* devices_footer = R"(Examples:
  memplan devices --format json)";

inline constexpr const char* convert_footer = R"(Examples:
  memplan convert model.onnx --dim batch=8 --alias all -o graph.yaml
  memplan convert model.onnx --dim batch=8 -o lifetimes.csv)";

}  // namespace memplan::cli
