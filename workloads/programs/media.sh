# shellcheck shell=bash disable=SC2154  # The runner sets scratch, and serve sets port.

program_x264() {
  needs x264
  x264 --quiet --preset slow -o video.264 "$scratch/video.y4m"
}

program_vpxenc() {
  needs vpxenc
  vpxenc --quiet --codec=vp9 --good --cpu-used=4 --passes=1 -o video.webm "$scratch/video.y4m"
}

program_flac() {
  needs flac
  flac --silent -8 --exhaustive-model-search --stdout "$scratch/audio.wav"
}

program_lame() {
  needs lame
  lame --quiet -q 0 "$scratch/audio.wav" audio.mp3
}

program_opusenc() {
  needs opusenc
  opusenc --quiet "$scratch/audio.wav" audio.opus
}
