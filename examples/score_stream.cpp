// Scores rows from standard input: a time in seconds, then a value for each channel, or "nan".
#include <telltale/telltale.h>

#include <iostream>

void print(const telltale::Finding& finding) {
  std::cout << to_string(finding.verdict) << ' ' << finding.score << ' ' << finding.behaviour
            << finding.why_unknown << '\n';
  for (const telltale::Reason& reason : finding.reasons)
    std::cout << "  " << reason.feature << " is " << reason.value << ", not " << reason.typical
              << '\n';
}

int main(int argc, char** argv) try {
  if (argc < 3) throw telltale::Error("too few arguments", "score_stream MODEL CHANNEL... < ROWS");
  const std::vector<std::string> channels(argv + 2, argv + argc);
  telltale::Stream stream(telltale::Model::load(argv[1]), channels);

  std::vector<double> row(channels.size());
  for (double time_s = 0; std::cin >> time_s;) {
    for (double& value : row) {
      std::string word;
      value = std::cin >> word ? std::stod(word) : telltale::kMissing;
    }
    if (const auto alarm = stream.add(time_s, row))
      std::cout << "alarm at " << time_s << " s, since " << alarm->where[0].start_s << " s"
                << std::endl;
  }
  if (!std::cin.eof())
    throw telltale::Error("a row does not start with a time", "leave out headings");
  const telltale::Finding finding = stream.finish();
  print(finding);
  return finding.verdict == telltale::Verdict::kBenign ? 0 : 1;
} catch (const telltale::Error& error) {
  std::cerr << error.what() << "\nhint: " << error.hint() << '\n';
  return 2;
} catch (const std::logic_error&) {
  std::cerr << "a value is not a number\n";
  return 2;
}
