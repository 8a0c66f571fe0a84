#include "api/bridge.h"
#include "api/rolling_judge.h"
#include "models/model_file.h"

namespace telltale::api {

Model Model::load(const std::string& path) {
  return Model(std::make_shared<Impl>(Impl{load_model(path)}));
}

Model Model::from_bytes(std::string_view bytes) {
  return Model(std::make_shared<Impl>(Impl{decode_model(bytes, "the model's bytes")}));
}

std::vector<std::string> Model::channels() const { return impl_->model.events(); }

double Model::step_s() const {
  const Grid& grid = impl_->model.plan.grid;
  return grid.kind == Grid::Kind::kTime ? grid.step_s : kMissing;
}

bool Model::judges_windows() const { return RollingJudge::suits(impl_->model); }

}  // namespace telltale::api
