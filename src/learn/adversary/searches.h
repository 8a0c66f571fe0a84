#pragma once

#include "learn/adversary/arena.h"

// The standard searches for a change that a model no longer flags. Each returns the change with the
// lowest score that it met, and stops at the first that is judged benign.
namespace telltale {

using Search = Change (*)(Arena&);

/// One step to the corner that the slopes point to (Goodfellow, Shlens and Szegedy).
Change fgsm(Arena& arena);
/// Moves only the steepest few, a third in all (Papernot and others).
Change jsma(Arena& arena);
/// Shortest steps to where the score would be one half, were the model linear (Moosavi-Dezfooli,
/// Fawzi and Frossard).
Change deepfool(Arena& arena);
/// Many short signed steps within the bounds (Madry and others): from no change, from `fgsm`'s
/// and `deepfool`'s, and from random ones, which find what a surrogate's slopes miss.
Change pgd(Arena& arena);

}  // namespace telltale
