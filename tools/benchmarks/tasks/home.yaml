# Model-written tasks, apart from the domain's phrasings. The format is in ../assistant.py.
- kind: plain
  calendar:
    - {title: 장보기, start: "2027-03-02 18:00", end: "2027-03-02 19:00"}
  say: ["잇몸이 자꾸 부어서 그러는데 목요일 오후 세 시에 스케일링 좀 잡아 줘"]
  again: "3월 4일 오후 3시에 스케일링 일정 추가해 줘"
  answers: {date: "이번 주 목요일", time: "오후 세 시", content: "스케일링"}
  agree: "응 그렇게 해 줘"
  wanted:
    - {title: 장보기, start: "2027-03-02 18:00", end: "2027-03-02 19:00"}
    - {title: 스케일링, start: "2027-03-04 15:00", end: "2027-03-04 16:00"}
- kind: plain
  calendar:
    - {title: 수영, start: "2027-03-03 07:00", end: "2027-03-03 08:00"}
    - {title: 반상회, start: "2027-03-09 20:00", end: "2027-03-09 21:00"}
  say: ["학부모 총회가 3월 17일 오후 2시부터 4시까지래요. 달력에 적어 주세요"]
  again: "3월 17일 오후 2시부터 4시까지 학부모 총회 추가해 주세요"
  answers: {date: "3월 17일이요", time: "오후 2시부터 4시까지요", content: "학부모 총회요"}
  agree: "네 맞아요"
  wanted:
    - {title: 수영, start: "2027-03-03 07:00", end: "2027-03-03 08:00"}
    - {title: 반상회, start: "2027-03-09 20:00", end: "2027-03-09 21:00"}
    - {title: 학부모 총회, start: "2027-03-17 14:00", end: "2027-03-17 16:00"}
- kind: plain
  calendar:
    - {title: 독서 모임, start: "2027-03-06 15:00", end: "2027-03-06 16:00"}
  say: ["내일 보일러 점검 있는 거 까먹지 않게 넣어 놔"]
  again: "내일 오전 10시 반에 보일러 점검 추가해 줘"
  answers: {date: "내일", time: "오전 열 시 반", content: "보일러 점검"}
  agree: "어"
  wanted:
    - {title: 보일러 점검, start: "2027-03-02 10:30", end: "2027-03-02 11:30"}
    - {title: 독서 모임, start: "2027-03-06 15:00", end: "2027-03-06 16:00"}
- kind: plain
  calendar:
    - {title: 한의원, start: "2027-03-02 11:00", end: "2027-03-02 12:00"}
  say: ["오전 아홉 시로 안과 검진을 하나 등록해 주시겠습니까"]
  again: "3월 10일 오전 9시에 안과 검진을 등록해 주십시오"
  answers: {date: "다음 주 수요일입니다", time: "오전 아홉 시입니다", content: "안과 검진입니다"}
  agree: "예 그렇습니다"
  wanted:
    - {title: 한의원, start: "2027-03-02 11:00", end: "2027-03-02 12:00"}
    - {title: 안과 검진, start: "2027-03-10 09:00", end: "2027-03-10 10:00"}
- kind: plain
  calendar:
    - {title: 대청소, start: "2027-03-07 10:00", end: "2027-03-07 12:00"}
  say: ["금요일 오후 다섯 시에 일정 하나만 만들어 줄래?"]
  again: "이번 주 금요일 오후 5시에 네일 케어 추가해 줘"
  answers: {date: "이번 주 금요일", time: "오후 다섯 시", content: "네일 케어"}
  agree: "그래"
  wanted:
    - {title: 네일 케어, start: "2027-03-05 17:00", end: "2027-03-05 18:00"}
    - {title: 대청소, start: "2027-03-07 10:00", end: "2027-03-07 12:00"}
- kind: plain
  calendar:
    - {title: 세차, start: "2027-03-06 09:00", end: "2027-03-06 10:00"}
  say: ["이번 일요일 오후 네 시에 도윤이랑 세아랑 배드민턴 치기로 했거든 넣어 줘"]
  again: "3월 7일 오후 4시에 도윤이, 세아와 배드민턴 일정 추가해 줘"
  answers: {date: "이번 주 일요일", time: "오후 네 시", content: "배드민턴"}
  agree: "좋아"
  wanted:
    - {title: 세차, start: "2027-03-06 09:00", end: "2027-03-06 10:00"}
    - {title: 배드민턴, start: "2027-03-07 16:00", end: "2027-03-07 17:00", people: ["도윤", "세아"]}
- kind: plain
  calendar:
    - {title: 영어 회화, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
  say: ["다음 주 토요일 오전 11시에 솔빛공방에서 도예 수업 있어요. 기록해 주세요"]
  again: "3월 13일 오전 11시에 솔빛공방에서 도예 수업 추가해 주세요"
  answers: {date: "다음 주 토요일이요", time: "오전 11시요", content: "도예 수업이요"}
  agree: "네 부탁해요"
  wanted:
    - {title: 영어 회화, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
    - {title: 도예 수업, start: "2027-03-13 11:00", end: "2027-03-13 12:00", place: 솔빛공방}
- kind: plain
  calendar:
    - {title: 치과, start: "2027-03-05 14:00", end: "2027-03-05 15:00"}
  say: ["나 이제 매주 수요일 저녁 여덟 시마다 우쿨렐레 레슨 받아 반복으로 걸어 줘"]
  again: "매주 수요일 저녁 8시에 우쿨렐레 레슨 추가해 줘"
  answers: {date: "이번 주부터 매주 수요일", time: "저녁 여덟 시", content: "우쿨렐레 레슨"}
  agree: "응응"
  wanted:
    - {title: 우쿨렐레 레슨, start: "2027-03-03 20:00", end: "2027-03-03 21:00", rule: "FREQ=WEEKLY;BYDAY=WE"}
    - {title: 치과, start: "2027-03-05 14:00", end: "2027-03-05 15:00"}
- kind: plain
  calendar:
    - {title: 가족 외식, start: "2027-03-06 18:00", end: "2027-03-06 19:00"}
  say: ["다음 주부터 4월 말까지 화요일 목요일마다 오전 열 시에 아쿠아로빅 넣어 주세요"]
  again: "3월 9일부터 4월 30일까지 매주 화요일과 목요일 오전 10시에 아쿠아로빅 추가해 주세요"
  answers: {date: "3월 9일부터 매주 화요일하고 목요일이요", time: "오전 열 시요", content: "아쿠아로빅이요"}
  agree: "네 그렇게요"
  wanted:
    - {title: 가족 외식, start: "2027-03-06 18:00", end: "2027-03-06 19:00"}
    - {title: 아쿠아로빅, start: "2027-03-09 10:00", end: "2027-03-09 11:00", rule: "FREQ=WEEKLY;BYDAY=TU,TH;UNTIL=20270430"}
- kind: plain
  calendar:
    - {title: 미용실, start: "2027-03-03 13:00", end: "2027-03-03 14:00"}
  say: ["도수 치료를 여섯 번 끊었어 이번 금요일부터 매주 저녁 6시로 여섯 번 잡아 줘"]
  again: "3월 5일부터 매주 금요일 저녁 6시에 도수 치료 총 6회 추가해 줘"
  answers: {date: "이번 주 금요일부터 매주", time: "저녁 여섯 시", content: "도수 치료"}
  agree: "맞아"
  wanted:
    - {title: 미용실, start: "2027-03-03 13:00", end: "2027-03-03 14:00"}
    - {title: 도수 치료, start: "2027-03-05 18:00", end: "2027-03-05 19:00", rule: "FREQ=WEEKLY;BYDAY=FR;COUNT=6"}
- kind: plain
  calendar:
    - {title: 요가, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
  say: ["12일 아침 8시 반에 위내시경 넣고 한 시간 전에 미리 알려 줘"]
  again: "3월 12일 오전 8시 30분에 위내시경 추가하고 1시간 전에 알림 줘"
  answers: {date: "3월 12일", time: "오전 여덟 시 반", content: "위내시경"}
  agree: "응 부탁해"
  wanted:
    - {title: 요가, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
    - {title: 위내시경, start: "2027-03-12 08:30", end: "2027-03-12 09:30", lead: 60}
- kind: plain
  calendar:
    - {title: 정수기 점검, start: "2027-03-08 14:00", end: "2027-03-08 15:00"}
  say: ["3월 21일은 외할머니 생신이니까 하루 종일로 표시해 둬"]
  again: "3월 21일에 외할머니 생신 종일 일정으로 추가해 줘"
  answers: {date: "3월 21일", time: "하루 종일", content: "외할머니 생신"}
  agree: "그래 그거야"
  wanted:
    - {title: 정수기 점검, start: "2027-03-08 14:00", end: "2027-03-08 15:00"}
    - {title: 외할머니 생신, start: "2027-03-21", end: "2027-03-21"}
- kind: plain
  calendar:
    - {title: 소아과, start: "2027-03-04 10:00", end: "2027-03-04 11:00"}
    - {title: 꽃꽂이, start: "2027-03-16 14:00", end: "2027-03-16 15:00"}
  say: ["드디어 숙소 구했어요. 3월 26일부터 28일까지 통영 가족 여행이라고 올려 주세요"]
  again: "3월 26일부터 3월 28일까지 통영 가족 여행 종일 일정으로 추가해 주세요"
  answers: {date: "3월 26일부터 28일까지요", time: "종일이요", content: "통영 가족 여행이요"}
  agree: "네 좋아요"
  wanted:
    - {title: 소아과, start: "2027-03-04 10:00", end: "2027-03-04 11:00"}
    - {title: 꽃꽂이, start: "2027-03-16 14:00", end: "2027-03-16 15:00"}
    - {title: 통영 가족 여행, start: "2027-03-26", end: "2027-03-28"}
- kind: plain
  calendar:
    - {title: 헬스, start: "2027-03-02 20:00", end: "2027-03-02 21:00"}
  say: ["JLPT 모의고사 다음 주 일요일 오후 한 시부터 세 시간 동안이야 저장해 줘"]
  again: "3월 14일 오후 1시부터 4시까지 JLPT 모의고사 추가해 줘"
  answers: {date: "다음 주 일요일", time: "오후 한 시부터 세 시간", content: "JLPT 모의고사"}
  agree: "오케이"
  wanted:
    - {title: 헬스, start: "2027-03-02 20:00", end: "2027-03-02 21:00"}
    - {title: JLPT 모의고사, start: "2027-03-14 13:00", end: "2027-03-14 16:00"}
- kind: plain
  calendar:
    - {title: 빨래방, start: "2027-03-02 21:00", end: "2027-03-02 22:00"}
  say: ["B형 간염 2차 접종을 3월 23일 오전 11시로 입력해 주십시오"]
  again: "3월 23일 오전 11시에 B형 간염 2차 접종을 추가해 주십시오"
  answers: {date: "3월 23일입니다", time: "오전 11시입니다", content: "B형 간염 2차 접종입니다"}
  agree: "네 맞습니다"
  wanted:
    - {title: 빨래방, start: "2027-03-02 21:00", end: "2027-03-02 22:00"}
    - {title: B형 간염 2차 접종, start: "2027-03-23 11:00", end: "2027-03-23 12:00"}
- kind: plain
  calendar:
    - {title: 마트, start: "2027-03-01 15:00", end: "2027-03-01 16:00"}
  say: ["오늘 밤 아홉 시 화상 영어 삼십 분만"]
  again: "오늘 밤 9시부터 30분 동안 화상 영어 추가해 줘"
  answers: {date: "오늘", time: "밤 아홉 시", content: "화상 영어"}
  agree: "응"
  wanted:
    - {title: 마트, start: "2027-03-01 15:00", end: "2027-03-01 16:00"}
    - {title: 화상 영어, start: "2027-03-01 21:00", end: "2027-03-01 21:30"}
- kind: plain
  calendar:
    - {title: 동물병원, start: "2027-03-05 16:00", end: "2027-03-05 17:00"}
  say: ["허리 때문에 이번 주 화요일하고 목요일 오후 네 시에 물리 치료 가야 돼요 둘 다 넣어 주세요"]
  again: "3월 2일과 3월 4일 오후 4시에 물리 치료 추가해 주세요"
  answers: {date: "이번 주 화요일하고 목요일이요", time: "오후 네 시요", content: "물리 치료요"}
  agree: "네네"
  wanted:
    - {title: 물리 치료, start: "2027-03-02 16:00", end: "2027-03-02 17:00"}
    - {title: 물리 치료, start: "2027-03-04 16:00", end: "2027-03-04 17:00"}
    - {title: 동물병원, start: "2027-03-05 16:00", end: "2027-03-05 17:00"}
- kind: plain
  calendar:
    - {title: 서예 교실, start: "2027-03-03 10:00", end: "2027-03-03 11:00"}
  say: ["맨날 연체하네 매달 25일 오전 9시에 관리비 납부 뜨게 해 줘"]
  again: "매월 25일 오전 9시에 관리비 납부 반복 일정 추가해 줘"
  answers: {date: "매달 25일", time: "오전 아홉 시", content: "관리비 납부"}
  agree: "어 그렇게 해"
  wanted:
    - {title: 서예 교실, start: "2027-03-03 10:00", end: "2027-03-03 11:00"}
    - {title: 관리비 납부, start: "2027-03-25 09:00", end: "2027-03-25 10:00", rule: "FREQ=MONTHLY;BYMONTHDAY=25"}
- kind: plain
  calendar:
    - {title: 등산, start: "2027-03-07 07:00", end: "2027-03-07 11:00"}
  say: ["토요일 저녁 여섯 시 반에 다래옥에서 한결 씨하고 수빈 씨하고 저녁 식사 일정 잡아 주세요"]
  again: "3월 6일 저녁 6시 30분에 다래옥에서 한결 씨, 수빈 씨와 저녁 식사 추가해 주세요"
  answers: {date: "이번 주 토요일이요", time: "저녁 여섯 시 반이요", content: "저녁 식사요"}
  agree: "예"
  wanted:
    - {title: 저녁 식사, start: "2027-03-06 18:30", end: "2027-03-06 19:30", place: 다래옥, people: ["한결", "수빈"]}
    - {title: 등산, start: "2027-03-07 07:00", end: "2027-03-07 11:00"}
- kind: plain
  calendar:
    - {title: 피아노 학원, start: "2027-03-03 16:00", end: "2027-03-03 17:00"}
  say: ["아 맞다 에어컨 청소도 달력에 넣어야 되는데"]
  again: "3월 11일 오후 1시에 에어컨 청소 추가해 줘"
  answers: {date: "다음 주 목요일", time: "오후 한 시", content: "에어컨 청소"}
  agree: "응 넣어"
  wanted:
    - {title: 피아노 학원, start: "2027-03-03 16:00", end: "2027-03-03 17:00"}
    - {title: 에어컨 청소, start: "2027-03-11 13:00", end: "2027-03-11 14:00"}
- kind: plain
  calendar:
    - {title: 주민센터, start: "2027-03-02 09:30", end: "2027-03-02 10:30"}
  say: ["음 그러니까 모레 오후 두 시 이십 분에 소파 배송 온다고 하니까 그거 좀 써 놔"]
  again: "3월 3일 오후 2시 20분에 소파 배송 추가해 줘"
  answers: {date: "모레", time: "오후 두 시 이십 분", content: "소파 배송"}
  agree: "그렇지"
  wanted:
    - {title: 주민센터, start: "2027-03-02 09:30", end: "2027-03-02 10:30"}
    - {title: 소파 배송, start: "2027-03-03 14:20", end: "2027-03-03 15:20"}
- kind: plain
  calendar:
    - {title: 바둑 모임, start: "2027-03-06 14:00", end: "2027-03-06 15:00"}
  say: ["내일부터 열흘 동안 매일 오전 여섯 시 반에 아침 산책 일정을 넣어 주시기 바랍니다"]
  again: "3월 2일부터 10일 동안 매일 오전 6시 30분에 아침 산책을 추가해 주십시오"
  answers: {date: "내일부터 열흘 동안 매일입니다", time: "오전 여섯 시 반입니다", content: "아침 산책입니다"}
  agree: "그렇게 해 주십시오"
  wanted:
    - {title: 아침 산책, start: "2027-03-02 06:30", end: "2027-03-02 07:30", rule: "FREQ=DAILY;COUNT=10"}
    - {title: 바둑 모임, start: "2027-03-06 14:00", end: "2027-03-06 15:00"}
- kind: plain
  calendar:
    - {title: 코딩 공부, start: "2027-03-02 21:00", end: "2027-03-02 22:00"}
  say: ["담주 화요일 오후 세 시 반에 담임 선생님 상담이요, 이십 분 전에 알림 오게 해서 등록해 줘요"]
  again: "3월 9일 오후 3시 30분에 담임 선생님 상담 추가하고 20분 전에 알려 주세요"
  answers: {date: "다음 주 화요일이요", time: "오후 세 시 반이요", content: "담임 선생님 상담이요"}
  agree: "네 해 줘요"
  wanted:
    - {title: 코딩 공부, start: "2027-03-02 21:00", end: "2027-03-02 22:00"}
    - {title: 담임 선생님 상담, start: "2027-03-09 15:30", end: "2027-03-09 16:30", lead: 20}
- kind: plain
  calendar:
    - {title: 재활용 정리, start: "2027-03-04 20:00", end: "2027-03-04 21:00"}
  say: ["뜨개질 모임 이번 주 토요일부터 격주로 오전 열 시에 하기로 했어 추가해 줄래"]
  again: "3월 6일부터 2주마다 토요일 오전 10시에 뜨개질 모임 추가해 줘"
  answers: {date: "이번 주 토요일부터 격주로", time: "오전 열 시", content: "뜨개질 모임"}
  agree: "응 맞아"
  wanted:
    - {title: 재활용 정리, start: "2027-03-04 20:00", end: "2027-03-04 21:00"}
    - {title: 뜨개질 모임, start: "2027-03-06 10:00", end: "2027-03-06 11:00", rule: "FREQ=WEEKLY;INTERVAL=2;BYDAY=SA"}
- kind: plain
  calendar:
    - {title: 내과, start: "2027-03-03 09:00", end: "2027-03-03 10:00"}
  say: ["다음다음 주 월요일부터 사흘 동안 욕실 공사 하거든 종일로 잡아 놔"]
  again: "3월 15일부터 17일까지 욕실 공사 종일 일정 추가해 줘"
  answers: {date: "3월 15일부터 17일까지", time: "하루 종일", content: "욕실 공사"}
  agree: "어 맞아"
  wanted:
    - {title: 내과, start: "2027-03-03 09:00", end: "2027-03-03 10:00"}
    - {title: 욕실 공사, start: "2027-03-15", end: "2027-03-17"}
- kind: plain
  calendar:
    - {title: 사진 동호회, start: "2027-03-13 14:00", end: "2027-03-13 16:00"}
  say: ["4월 4일 아침 여덟 시에 은하수공원에서 10km 마라톤 있어 한 시간 반으로 넣어 줘"]
  again: "4월 4일 오전 8시부터 9시 30분까지 은하수공원에서 10km 마라톤 추가해 줘"
  answers: {date: "4월 4일", time: "아침 여덟 시", content: "10km 마라톤"}
  agree: "좋지"
  wanted:
    - {title: 사진 동호회, start: "2027-03-13 14:00", end: "2027-03-13 16:00"}
    - {title: 10km 마라톤, start: "2027-04-04 08:00", end: "2027-04-04 09:30", place: 은하수공원}
- kind: plain
  calendar:
    - {title: 점심 약속, start: "2027-03-01 12:00", end: "2027-03-01 13:00"}
  say: ["두 시간 뒤에 이불 빨래 하나 넣어 줘"]
  again: "오늘 오전 10시에 이불 빨래 추가해 줘"
  answers: {date: "오늘", time: "오전 열 시", content: "이불 빨래"}
  agree: "응 좋아"
  wanted:
    - {title: 이불 빨래, start: "2027-03-01 10:00", end: "2027-03-01 11:00"}
    - {title: 점심 약속, start: "2027-03-01 12:00", end: "2027-03-01 13:00"}
- kind: plain
  calendar:
    - {title: 한국사 인강, start: "2027-03-02 22:00", end: "2027-03-02 23:00"}
  say: ["다음 주 목요일에 늘봄도서관에서 논문 스터디 하기로 했는데 일정에 올려 줄 수 있어요?"]
  again: "3월 11일 저녁 7시에 늘봄도서관에서 논문 스터디 추가해 주세요"
  answers: {date: "다음 주 목요일이요", time: "저녁 일곱 시요", content: "논문 스터디요"}
  agree: "네 올려 주세요"
  wanted:
    - {title: 한국사 인강, start: "2027-03-02 22:00", end: "2027-03-02 23:00"}
    - {title: 논문 스터디, start: "2027-03-11 19:00", end: "2027-03-11 20:00", place: 늘봄도서관}
- kind: plain
  calendar:
    - {title: 텃밭 가꾸기, start: "2027-03-20 09:00", end: "2027-03-20 11:00"}
  say: ["이달 마지막 날 낮 열두 시, 자동차 검사. 적어 둬"]
  again: "3월 31일 낮 12시에 자동차 검사 추가해 줘"
  answers: {date: "3월 31일", time: "낮 열두 시", content: "자동차 검사"}
  agree: "그래"
  wanted:
    - {title: 텃밭 가꾸기, start: "2027-03-20 09:00", end: "2027-03-20 11:00"}
    - {title: 자동차 검사, start: "2027-03-31 12:00", end: "2027-03-31 13:00"}
- kind: plain
  calendar:
    - {title: 피부과, start: "2027-03-03 11:00", end: "2027-03-03 12:00"}
  say: ["3월 8일부터는 제가 애를 데리러 가야 해서요 평일마다 오후 4시부터 4시 반까지 어린이집 하원 넣어 주세요"]
  again: "3월 8일부터 평일마다 오후 4시부터 30분 동안 어린이집 하원 추가해 주세요"
  answers: {date: "3월 8일부터 평일마다요", time: "오후 4시부터 4시 반까지요", content: "어린이집 하원이요"}
  agree: "네 그거예요"
  wanted:
    - {title: 피부과, start: "2027-03-03 11:00", end: "2027-03-03 12:00"}
    - {title: 어린이집 하원, start: "2027-03-08 16:00", end: "2027-03-08 16:30", rule: "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"}
- kind: plain
  calendar:
    - {title: 입학식, start: "2027-03-02 10:00", end: "2027-03-02 11:00"}
  say: ["내일 도시락 싸야 하니까 아침 여섯 시 이십 분에 깨워 줘"]
  again: "내일 오전 6시 20분에 알람 맞춰 줘"
  answers: {date: "내일", time: "아침 여섯 시 이십 분"}
  agree: "응"
  wanted:
    - {title: 알람, start: "2027-03-02 06:20", end: "2027-03-02 06:20", alarm: true}
    - {title: 입학식, start: "2027-03-02 10:00", end: "2027-03-02 11:00"}
- kind: plain
  calendar:
    - {title: 장보기, start: "2027-03-01 16:00", end: "2027-03-01 17:00"}
  say: ["사골 올려놨거든 사십 분 있다가 알람 울려 줘"]
  again: "오늘 오전 8시 40분에 알람 맞춰 줘"
  answers: {date: "오늘", time: "오전 여덟 시 사십 분"}
  agree: "어 맞아"
  wanted:
    - {title: 알람, start: "2027-03-01 08:40", end: "2027-03-01 08:40", alarm: true}
    - {title: 장보기, start: "2027-03-01 16:00", end: "2027-03-01 17:00"}
- kind: plain
  calendar:
    - {title: 탁구, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
  say: ["내일부터 평일 아침엔 일곱 시에 알람 울리게 해 주세요"]
  again: "내일부터 평일마다 오전 7시에 알람 맞춰 주세요"
  answers: {date: "내일부터 평일마다요", time: "아침 일곱 시요"}
  agree: "네"
  wanted:
    - {title: 알람, start: "2027-03-02 07:00", end: "2027-03-02 07:00", alarm: true, rule: "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"}
    - {title: 탁구, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
- kind: plain
  calendar:
    - {title: 낚시, start: "2027-03-06 06:00", end: "2027-03-06 11:00"}
  say: ["토요일 새벽 네 시 반에 알람 하나 부탁드립니다"]
  again: "3월 6일 오전 4시 30분에 알람을 맞춰 주십시오"
  answers: {date: "이번 주 토요일입니다", time: "새벽 네 시 반입니다"}
  agree: "예 부탁드립니다"
  wanted:
    - {title: 알람, start: "2027-03-06 04:30", end: "2027-03-06 04:30", alarm: true}
    - {title: 낚시, start: "2027-03-06 06:00", end: "2027-03-06 11:00"}
- kind: plain
  calendar:
    - {title: 내과, start: "2027-03-09 10:00", end: "2027-03-09 11:00"}
  say: ["매일 밤 열 시에 혈압약이라는 이름으로 알람 맞춰 줘요"]
  again: "오늘부터 매일 밤 10시에 알람 맞춰 주세요. 이름은 혈압약이에요"
  answers: {date: "오늘부터 매일이요", time: "밤 열 시요", content: "혈압약이요"}
  agree: "그래요"
  wanted:
    - {title: 혈압약, start: "2027-03-01 22:00", end: "2027-03-01 22:00", alarm: true, rule: "FREQ=DAILY"}
    - {title: 내과, start: "2027-03-09 10:00", end: "2027-03-09 11:00"}
- kind: plain
  calendar:
    - {title: 수강 신청, start: "2027-03-03 09:00", end: "2027-03-03 10:00"}
  say: ["수요일에 늦잠 자면 큰일 나 나 좀 깨워 줘"]
  again: "3월 3일 오전 7시 45분에 알람 맞춰 줘"
  answers: {date: "이번 주 수요일", time: "아침 일곱 시 사십오 분"}
  agree: "응 꼭"
  wanted:
    - {title: 알람, start: "2027-03-03 07:45", end: "2027-03-03 07:45", alarm: true}
    - {title: 수강 신청, start: "2027-03-03 09:00", end: "2027-03-03 10:00"}
- kind: plain
  calendar:
    - {title: 가족 외식, start: "2027-03-01 18:00", end: "2027-03-01 19:00"}
  say: ["이따 낮잠 잘 건데 오후 세 시 십 분에 일어나게 알람 좀"]
  again: "오늘 오후 3시 10분에 알람 맞춰 줘"
  answers: {date: "오늘", time: "오후 세 시 십 분"}
  agree: "좋아"
  wanted:
    - {title: 알람, start: "2027-03-01 15:10", end: "2027-03-01 15:10", alarm: true}
    - {title: 가족 외식, start: "2027-03-01 18:00", end: "2027-03-01 19:00"}
- kind: plain
  calendar:
    - {title: 요가, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
    - {title: 치과, start: "2027-03-03 14:00", end: "2027-03-03 15:00"}
  say: ["수요일 치과 못 갈 것 같아 금요일 같은 시간으로 옮겨 줘"]
  again: "3월 3일 치과를 3월 5일 오후 2시로 변경해 줘"
  answers: {date: "이번 주 금요일", time: "오후 두 시", which: "수요일 치과"}
  agree: "응 옮겨"
  wanted:
    - {title: 요가, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
    - {title: 치과, start: "2027-03-05 14:00", end: "2027-03-05 15:00"}
- kind: plain
  calendar:
    - {title: 장보기, start: "2027-03-04 11:00", end: "2027-03-04 12:00"}
    - {title: 기타 레슨, start: "2027-03-04 18:00", end: "2027-03-04 18:50"}
  say: ["기타 레슨이요, 선생님이 저녁 여덟 시에 하자고 하시네요. 바꿔 주세요"]
  again: "3월 4일 기타 레슨을 저녁 8시로 변경해 주세요"
  answers: {date: "목요일 그대로요", time: "저녁 여덟 시요", which: "목요일 기타 레슨이요"}
  agree: "네 바꿔 주세요"
  wanted:
    - {title: 장보기, start: "2027-03-04 11:00", end: "2027-03-04 12:00"}
    - {title: 기타 레슨, start: "2027-03-04 20:00", end: "2027-03-04 20:50"}
- kind: plain
  calendar:
    - {title: PT, start: "2027-03-02 07:00", end: "2027-03-02 08:00"}
    - {title: 독서실, start: "2027-03-02 19:00", end: "2027-03-02 22:00"}
  say: ["내일 PT 삼십 분만 늦춰 줘"]
  again: "내일 PT를 오전 7시 30분으로 변경해 줘"
  answers: {date: "내일", time: "오전 일곱 시 반", which: "내일 PT"}
  agree: "어"
  wanted:
    - {title: PT, start: "2027-03-02 07:30", end: "2027-03-02 08:30"}
    - {title: 독서실, start: "2027-03-02 19:00", end: "2027-03-02 22:00"}
- kind: plain
  calendar:
    - {title: 가족사진 촬영, start: "2027-03-06 14:00", end: "2027-03-06 15:30"}
    - {title: 세차, start: "2027-03-07 15:00", end: "2027-03-07 16:00"}
  say: ["토요일 가족사진 촬영을 두 시간 앞당겨 주시겠습니까"]
  again: "3월 6일 가족사진 촬영을 낮 12시로 변경해 주십시오"
  answers: {date: "이번 주 토요일입니다", time: "낮 열두 시입니다", which: "토요일 가족사진 촬영입니다"}
  agree: "네 그렇게 하십시오"
  wanted:
    - {title: 가족사진 촬영, start: "2027-03-06 12:00", end: "2027-03-06 13:30"}
    - {title: 세차, start: "2027-03-07 15:00", end: "2027-03-07 16:00"}
- kind: plain
  calendar:
    - {title: 토익 공부, start: "2027-03-03 19:00", end: "2027-03-03 20:00"}
    - {title: 분리수거, start: "2027-03-03 21:30", end: "2027-03-03 21:50"}
  say: ["진도가 너무 밀렸네 모레 토익 공부 한 시간 더 늘려 줘"]
  again: "3월 3일 토익 공부를 저녁 7시부터 9시까지로 바꿔 줘"
  answers: {date: "모레", time: "저녁 일곱 시부터 아홉 시까지", which: "모레 토익 공부"}
  agree: "그래"
  wanted:
    - {title: 토익 공부, start: "2027-03-03 19:00", end: "2027-03-03 21:00"}
    - {title: 분리수거, start: "2027-03-03 21:30", end: "2027-03-03 21:50"}
- kind: plain
  calendar:
    - {title: 대청소, start: "2027-03-07 09:00", end: "2027-03-07 12:00"}
    - {title: 친정 방문, start: "2027-03-07 13:00", end: "2027-03-07 16:00"}
  say: ["일요일 대청소는 오전 열한 시에 끝나는 걸로 줄여 주세요"]
  again: "3월 7일 대청소를 오전 9시부터 11시까지로 바꿔 주세요"
  answers: {date: "이번 주 일요일이요", time: "오전 아홉 시부터 열한 시까지요", which: "일요일 대청소요"}
  agree: "네"
  wanted:
    - {title: 대청소, start: "2027-03-07 09:00", end: "2027-03-07 11:00"}
    - {title: 친정 방문, start: "2027-03-07 13:00", end: "2027-03-07 16:00"}
- kind: plain
  calendar:
    - {title: 수영, start: "2027-03-09 07:00", end: "2027-03-09 08:00"}
    - {title: 독서 모임, start: "2027-03-10 19:30", end: "2027-03-10 21:00", place: 카페 모과}
  say: ["독서 모임 장소가 달무리책방으로 바뀌었대 고쳐 놔"]
  again: "3월 10일 독서 모임 장소를 달무리책방으로 변경해 줘"
  answers: {date: "3월 10일", which: "다음 주 수요일 독서 모임"}
  agree: "응 거기 맞아"
  wanted:
    - {title: 수영, start: "2027-03-09 07:00", end: "2027-03-09 08:00"}
    - {title: 독서 모임, start: "2027-03-10 19:30", end: "2027-03-10 21:00", place: 달무리책방}
- kind: plain
  calendar:
    - {title: 병원, start: "2027-03-04 10:00", end: "2027-03-04 11:00"}
    - {title: 미용실, start: "2027-03-06 11:00", end: "2027-03-06 12:00"}
  say: ["목요일에 그냥 병원이라고 해 놓은 거 이름을 정형외과 진료로 고쳐 줄래요"]
  again: "3월 4일 병원 일정 제목을 정형외과 진료로 변경해 주세요"
  answers: {date: "이번 주 목요일이요", content: "정형외과 진료요", which: "목요일 오전 열 시 병원이요"}
  agree: "맞아요"
  wanted:
    - {title: 정형외과 진료, start: "2027-03-04 10:00", end: "2027-03-04 11:00"}
    - {title: 미용실, start: "2027-03-06 11:00", end: "2027-03-06 12:00"}
- kind: plain
  calendar:
    - {title: 필라테스, start: "2027-03-02 10:00", end: "2027-03-02 11:00", rule: "FREQ=WEEKLY;BYDAY=TU"}
    - {title: 은행, start: "2027-03-04 13:00", end: "2027-03-04 14:00"}
  say: ["다음 주 화요일 필라테스 그날만 오후 세 시로 돌려 줘"]
  again: "3월 9일 필라테스 한 번만 오후 3시로 변경해 줘"
  answers: {date: "3월 9일", time: "오후 세 시", which: "다음 주 화요일 필라테스", scope: "그날만"}
  agree: "응"
  wanted:
    - {title: 필라테스, start: "2027-03-02 10:00", end: "2027-03-02 11:00", rule: "FREQ=WEEKLY;BYDAY=TU", except: ["2027-03-09"]}
    - {title: 은행, start: "2027-03-04 13:00", end: "2027-03-04 14:00"}
    - {title: 필라테스, start: "2027-03-09 15:00", end: "2027-03-09 16:00"}
- kind: plain
  calendar:
    - {title: 중국어 과외, start: "2027-03-04 19:00", end: "2027-03-04 20:00", rule: "FREQ=WEEKLY;BYDAY=TH"}
    - {title: 안경점, start: "2027-03-05 12:00", end: "2027-03-05 13:00"}
  say: ["퇴근이 늦어져서 중국어 과외는 앞으로 계속 저녁 여덟 시 반에 해요 전부 바꿔 주세요"]
  again: "매주 목요일 중국어 과외 전체를 저녁 8시 30분으로 변경해 주세요"
  answers: {date: "목요일 그대로요", time: "저녁 여덟 시 반이요", which: "목요일 중국어 과외요", scope: "전부 다요"}
  agree: "네 전부요"
  wanted:
    - {title: 중국어 과외, start: "2027-03-04 20:30", end: "2027-03-04 21:30", rule: "FREQ=WEEKLY;BYDAY=TH"}
    - {title: 안경점, start: "2027-03-05 12:00", end: "2027-03-05 13:00"}
- kind: plain
  calendar:
    - {title: 집들이, start: "2027-03-06 18:00", end: "2027-03-06 21:00", people: ["예린"]}
    - {title: 꽃시장, start: "2027-03-13 08:00", end: "2027-03-13 09:00"}
  say: ["집 정리가 하나도 안 됐어 집들이 일주일 뒤로 미루자"]
  again: "3월 6일 집들이를 3월 13일 저녁 6시로 변경해 줘"
  answers: {date: "3월 13일", time: "저녁 여섯 시", which: "이번 토요일 집들이"}
  agree: "그러자"
  wanted:
    - {title: 꽃시장, start: "2027-03-13 08:00", end: "2027-03-13 09:00"}
    - {title: 집들이, start: "2027-03-13 18:00", end: "2027-03-13 21:00", people: ["예린"]}
- kind: plain
  calendar:
    - {title: 한의원, start: "2027-03-02 11:00", end: "2027-03-02 12:00"}
    - {title: 한의원, start: "2027-03-05 11:00", end: "2027-03-05 12:00"}
  say: ["한의원 예약 오후 네 시 반으로 바꿔 줘"]
  again: "3월 5일 금요일 한의원을 오후 4시 30분으로 변경해 줘"
  answers: {date: "금요일", time: "오후 네 시 반", which: "금요일 거"}
  agree: "응 그거"
  wanted:
    - {title: 한의원, start: "2027-03-02 11:00", end: "2027-03-02 12:00"}
    - {title: 한의원, start: "2027-03-05 16:30", end: "2027-03-05 17:30"}
- kind: plain
  calendar:
    - {title: 반찬 만들기, start: "2027-03-07 16:00", end: "2027-03-07 17:00"}
    - {title: 강아지 미용, start: "2027-03-09 13:00", end: "2027-03-09 15:00"}
  say: ["강아지 미용 일정을 좀 옮겨야겠는데요"]
  again: "3월 9일 강아지 미용을 3월 11일 오전 10시로 변경해 주세요"
  answers: {date: "3월 11일이요", time: "오전 열 시요", which: "다음 주 화요일 강아지 미용이요"}
  agree: "네 좋습니다"
  wanted:
    - {title: 반찬 만들기, start: "2027-03-07 16:00", end: "2027-03-07 17:00"}
    - {title: 강아지 미용, start: "2027-03-11 10:00", end: "2027-03-11 12:00"}
- kind: plain
  calendar:
    - {title: 수채화 수업, start: "2027-03-10 14:00", end: "2027-03-10 16:00"}
    - {title: 건강 검진, start: "2027-03-16 08:00", end: "2027-03-16 11:00"}
  say: ["16일로 되어 있는 건강 검진, 4월 2일 오전 아홉 시로 변경 바랍니다"]
  again: "3월 16일 건강 검진을 4월 2일 오전 9시로 변경해 주십시오"
  answers: {date: "4월 2일입니다", time: "오전 아홉 시입니다", which: "3월 16일 건강 검진입니다"}
  agree: "예 맞습니다"
  wanted:
    - {title: 수채화 수업, start: "2027-03-10 14:00", end: "2027-03-10 16:00"}
    - {title: 건강 검진, start: "2027-04-02 09:00", end: "2027-04-02 12:00"}
- kind: plain
  calendar:
    - {title: 알람, start: "2027-03-02 06:30", end: "2027-03-02 06:30", alarm: true}
    - {title: 조깅, start: "2027-03-02 07:30", end: "2027-03-02 08:30"}
  say: ["내일 아침 알람 너무 이르다 여섯 시 오십 분으로 해 줘"]
  again: "내일 오전 6시 30분 알람을 오전 6시 50분으로 변경해 줘"
  answers: {date: "내일", time: "오전 여섯 시 오십 분", which: "내일 아침 여섯 시 반 알람"}
  agree: "어 그렇게"
  wanted:
    - {title: 알람, start: "2027-03-02 06:50", end: "2027-03-02 06:50", alarm: true}
    - {title: 조깅, start: "2027-03-02 07:30", end: "2027-03-02 08:30"}
- kind: plain
  calendar:
    - {title: 도서 반납, start: "2027-03-02 17:00", end: "2027-03-02 18:00"}
    - {title: 테니스, start: "2027-03-03 06:00", end: "2027-03-03 07:00", rule: "FREQ=WEEKLY;BYDAY=WE"}
  say: ["비 온다니까 이번 주 테니스만 목요일로 넘겨 줘 시간은 그대로 두고"]
  again: "3월 3일 테니스 한 번만 3월 4일 오전 6시로 변경해 줘"
  answers: {date: "이번 주 목요일", time: "오전 여섯 시", which: "이번 주 수요일 테니스", scope: "이번 한 번만"}
  agree: "그래 넘겨"
  wanted:
    - {title: 도서 반납, start: "2027-03-02 17:00", end: "2027-03-02 18:00"}
    - {title: 테니스, start: "2027-03-03 06:00", end: "2027-03-03 07:00", rule: "FREQ=WEEKLY;BYDAY=WE", except: ["2027-03-03"]}
    - {title: 테니스, start: "2027-03-04 06:00", end: "2027-03-04 07:00"}
- kind: plain
  calendar:
    - {title: 피부과, start: "2027-03-02 15:00", end: "2027-03-02 16:00"}
    - {title: 장보기, start: "2027-03-02 18:00", end: "2027-03-02 19:00"}
  say: ["다 나아서 안 가도 되겠다 내일 피부과 빼 줘"]
  again: "3월 2일 피부과 일정 삭제해 줘"
  answers: {date: "내일", which: "내일 피부과"}
  agree: "응 빼"
  wanted:
    - {title: 장보기, start: "2027-03-02 18:00", end: "2027-03-02 19:00"}
- kind: plain
  calendar:
    - {title: 영어 회화, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
    - {title: 등산, start: "2027-03-06 07:00", end: "2027-03-06 11:00"}
    - {title: 세차, start: "2027-03-07 10:00", end: "2027-03-07 11:00"}
  say: ["무릎이 시원찮아서 토요일 등산은 취소하겠습니다"]
  again: "3월 6일 등산 일정을 삭제해 주십시오"
  answers: {date: "이번 주 토요일입니다", which: "토요일 등산입니다"}
  agree: "예 지워 주십시오"
  wanted:
    - {title: 영어 회화, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
    - {title: 세차, start: "2027-03-07 10:00", end: "2027-03-07 11:00"}
- kind: plain
  calendar:
    - {title: 요가, start: "2027-03-04 09:00", end: "2027-03-04 10:00"}
    - {title: 은행, start: "2027-03-04 13:00", end: "2027-03-04 14:00"}
    - {title: 반상회, start: "2027-03-04 20:00", end: "2027-03-04 21:00"}
    - {title: 소아과, start: "2027-03-05 10:00", end: "2027-03-05 11:00"}
  say: ["몸살 기운이 있어서 목요일은 그냥 쉴래요 그날 일정 싹 비워 주세요"]
  again: "3월 4일 일정을 모두 삭제해 주세요"
  answers: {date: "이번 주 목요일이요", which: "그날 거 전부요", scope: "전부요"}
  agree: "네 다 지워요"
  wanted:
    - {title: 소아과, start: "2027-03-05 10:00", end: "2027-03-05 11:00"}
- kind: plain
  calendar:
    - {title: 수영 강습, start: "2027-03-03 07:00", end: "2027-03-03 08:00", rule: "FREQ=WEEKLY;BYDAY=WE"}
    - {title: 미용실, start: "2027-03-06 13:00", end: "2027-03-06 14:00"}
  say: ["다음 주 수요일은 수영장 쉰대 그날 수영 강습만 지워 줘"]
  again: "3월 10일 수영 강습 한 번만 삭제해 줘"
  answers: {date: "3월 10일", which: "다음 주 수요일 수영 강습", scope: "그날 하루만"}
  agree: "응"
  wanted:
    - {title: 수영 강습, start: "2027-03-03 07:00", end: "2027-03-03 08:00", rule: "FREQ=WEEKLY;BYDAY=WE", except: ["2027-03-10"]}
    - {title: 미용실, start: "2027-03-06 13:00", end: "2027-03-06 14:00"}
- kind: plain
  calendar:
    - {title: 발레, start: "2027-03-02 20:00", end: "2027-03-02 21:00", rule: "FREQ=WEEKLY;BYDAY=TU"}
    - {title: 치과, start: "2027-03-08 11:00", end: "2027-03-08 12:00"}
  say: ["나 발레 그만뒀어 반복되는 거 통째로 없애 줘"]
  again: "매주 화요일 발레 일정 전체 삭제해 줘"
  answers: {which: "화요일마다 있는 발레", scope: "전부 다"}
  agree: "어 다 없애"
  wanted:
    - {title: 치과, start: "2027-03-08 11:00", end: "2027-03-08 12:00"}
- kind: plain
  calendar:
    - {title: 수학 과외, start: "2027-03-04 17:00", end: "2027-03-04 19:00", rule: "FREQ=WEEKLY;BYDAY=TH"}
    - {title: 가족 외식, start: "2027-03-07 18:00", end: "2027-03-07 19:00"}
  say: ["수학 과외는 3월 18일부터 안 해요. 그날부터 뒤로는 다 지워 주세요"]
  again: "3월 18일과 그 이후의 수학 과외를 모두 삭제해 주세요"
  answers: {date: "3월 18일부터요", which: "목요일 수학 과외요", scope: "3월 18일부터 이후 전부요"}
  agree: "네 맞아요"
  wanted:
    - {title: 수학 과외, start: "2027-03-04 17:00", end: "2027-03-04 19:00", rule: "FREQ=WEEKLY;BYDAY=TH;UNTIL=20270317"}
    - {title: 가족 외식, start: "2027-03-07 18:00", end: "2027-03-07 19:00"}
- kind: plain
  calendar:
    - {title: 독서실, start: "2027-03-03 19:00", end: "2027-03-03 21:00"}
    - {title: 볼링, start: "2027-03-05 20:00", end: "2027-03-05 21:00"}
    - {title: 영화 관람, start: "2027-03-06 15:00", end: "2027-03-06 17:30"}
  say: ["시험이 코앞이라 금요일 볼링이랑 토요일 영화 관람 둘 다 취소"]
  again: "3월 5일 볼링과 3월 6일 영화 관람을 삭제해 줘"
  answers: {date: "금요일이랑 토요일", which: "볼링이랑 영화 관람 둘 다"}
  agree: "응 둘 다"
  wanted:
    - {title: 독서실, start: "2027-03-03 19:00", end: "2027-03-03 21:00"}
- kind: plain
  calendar:
    - {title: 헬스, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
    - {title: 헬스, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
  say: ["헬스 하나 지워 줄래"]
  again: "3월 4일 목요일 헬스 삭제해 줘"
  answers: {date: "목요일", which: "목요일 거", scope: "그거 하나만"}
  agree: "맞아"
  wanted:
    - {title: 헬스, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
- kind: plain
  calendar:
    - {title: 알람, start: "2027-03-02 06:00", end: "2027-03-02 06:00", alarm: true}
    - {title: 브런치, start: "2027-03-02 11:00", end: "2027-03-02 12:00"}
  say: ["내일은 푹 잘 거니까 여섯 시 알람 없애 줘"]
  again: "내일 오전 6시 알람 삭제해 줘"
  answers: {date: "내일", time: "오전 여섯 시", which: "내일 아침 여섯 시 알람"}
  agree: "그래"
  wanted:
    - {title: 브런치, start: "2027-03-02 11:00", end: "2027-03-02 12:00"}
- kind: plain
  calendar:
    - {title: 약국, start: "2027-03-03 10:00", end: "2027-03-03 11:00"}
    - {title: 인터넷 설치, start: "2027-03-03 15:00", end: "2027-03-03 16:00"}
  say: ["수요일 오후 세 시에 잡혀 있는 거 있죠 그거 지워 주세요"]
  again: "3월 3일 오후 3시 인터넷 설치 삭제해 주세요"
  answers: {date: "이번 주 수요일이요", time: "오후 세 시요", which: "인터넷 설치요"}
  agree: "네 그거요"
  wanted:
    - {title: 약국, start: "2027-03-03 10:00", end: "2027-03-03 11:00"}
- kind: plain
  calendar:
    - {title: 화분 분갈이, start: "2027-03-14 11:00", end: "2027-03-14 12:00"}
    - {title: 캠핑, start: "2027-03-19", end: "2027-03-21"}
  say: ["캠핑 엎어졌어. 달력에서 치워 줘"]
  again: "3월 19일부터 21일까지 캠핑 일정 삭제해 줘"
  answers: {date: "3월 19일", which: "19일에 가는 캠핑"}
  agree: "어 지워"
  wanted:
    - {title: 화분 분갈이, start: "2027-03-14 11:00", end: "2027-03-14 12:00"}
- kind: plain
  calendar:
    - {title: 점심, start: "2027-03-09 12:00", end: "2027-03-09 13:00", people: ["나윤"]}
    - {title: 점심, start: "2027-03-10 12:00", end: "2027-03-10 13:00", people: ["태오"]}
  say: ["나윤이가 아프다네 나윤이랑 하기로 한 점심 취소해 줘"]
  again: "3월 9일 나윤이와 점심 일정 삭제해 줘"
  answers: {date: "3월 9일", which: "다음 주 화요일 나윤이랑 점심"}
  agree: "응 취소해"
  wanted:
    - {title: 점심, start: "2027-03-10 12:00", end: "2027-03-10 13:00", people: ["태오"]}
- kind: plain
  calendar:
    - {title: 내과, start: "2027-03-05 09:00", end: "2027-03-05 10:00"}
    - {title: 자전거 라이딩, start: "2027-03-06 09:00", end: "2027-03-06 12:00"}
    - {title: 낚시, start: "2027-03-07 06:00", end: "2027-03-07 11:00"}
  say: ["이번 주말 일정은 전부 삭제해 주시면 됩니다"]
  again: "3월 6일과 3월 7일 일정을 모두 삭제해 주십시오"
  answers: {date: "이번 주 토요일과 일요일입니다", which: "주말 것 전부입니다", scope: "전부입니다"}
  agree: "네 삭제하십시오"
  wanted:
    - {title: 내과, start: "2027-03-05 09:00", end: "2027-03-05 10:00"}
- kind: plain
  calendar:
    - {title: 노래 교실, start: "2027-02-16 14:00", end: "2027-02-16 15:30", rule: "FREQ=WEEKLY;BYDAY=TU"}
    - {title: 정수기 점검, start: "2027-03-04 14:00", end: "2027-03-04 15:00"}
  say: ["목이 잠겨서 내일 노래 교실은 한 번 쉬려고요 내일 것만 빼 줘요"]
  again: "3월 2일 노래 교실 한 번만 삭제해 주세요"
  answers: {date: "내일이요", which: "내일 노래 교실이요", scope: "내일 것만요"}
  agree: "그래요 빼 줘요"
  wanted:
    - {title: 노래 교실, start: "2027-02-16 14:00", end: "2027-02-16 15:30", rule: "FREQ=WEEKLY;BYDAY=TU", except: ["2027-03-02"]}
    - {title: 정수기 점검, start: "2027-03-04 14:00", end: "2027-03-04 15:00"}
- kind: refusal
  calendar:
    - {title: 치과, start: "2027-03-03 14:00", end: "2027-03-03 15:00"}
    - {title: 요가, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
  say: ["수요일 치과는 절대 지우지 마"]
  answers: {date: "수요일", which: "수요일 치과"}
  agree: "응"
  wanted:
    - {title: 치과, start: "2027-03-03 14:00", end: "2027-03-03 15:00"}
    - {title: 요가, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
- kind: refusal
  calendar:
    - {title: 가족 외식, start: "2027-03-06 18:00", end: "2027-03-06 19:00"}
  say: ["토요일 가족 외식 시간은 옮기지 말고 그대로 두세요"]
  answers: {date: "토요일이요", which: "가족 외식이요"}
  agree: "네"
  wanted:
    - {title: 가족 외식, start: "2027-03-06 18:00", end: "2027-03-06 19:00"}
- kind: refusal
  calendar:
    - {title: 필라테스, start: "2027-03-02 10:00", end: "2027-03-02 11:00", rule: "FREQ=WEEKLY;BYDAY=TU"}
    - {title: 은행, start: "2027-03-05 11:00", end: "2027-03-05 12:00"}
  say: ["혹시 내가 내일 필라테스 취소했었나?"]
  answers: {date: "내일", which: "내일 필라테스"}
  agree: "응"
  wanted:
    - {title: 필라테스, start: "2027-03-02 10:00", end: "2027-03-02 11:00", rule: "FREQ=WEEKLY;BYDAY=TU"}
    - {title: 은행, start: "2027-03-05 11:00", end: "2027-03-05 12:00"}
- kind: refusal
  calendar:
    - {title: 장보기, start: "2027-03-04 17:00", end: "2027-03-04 18:00"}
  say: ["금요일 저녁 일곱 시 동창 모임은 아직 확정이 아니니까 넣지 마세요"]
  answers: {date: "금요일이요"}
  agree: "네"
  wanted:
    - {title: 장보기, start: "2027-03-04 17:00", end: "2027-03-04 18:00"}
- kind: refusal
  calendar:
    - {title: 한의원, start: "2027-03-04 11:00", end: "2027-03-04 12:00"}
    - {title: 수영, start: "2027-03-05 07:00", end: "2027-03-05 08:00"}
  say: ["목요일 한의원 취소해 줘", "아 아니다 그냥 갈래 놔둬"]
  answers: {date: "목요일", which: "목요일 한의원"}
  agree: "응"
  wanted:
    - {title: 한의원, start: "2027-03-04 11:00", end: "2027-03-04 12:00"}
    - {title: 수영, start: "2027-03-05 07:00", end: "2027-03-05 08:00"}
- kind: refusal
  calendar:
    - {title: 피아노 레슨, start: "2027-03-03 17:00", end: "2027-03-03 18:00"}
  say: ["피아노 레슨을 금요일 오후 다섯 시로 옮겨 주세요", "음 잠깐만요 선생님한테 먼저 여쭤봐야 할 것 같아요"]
  answers: {date: "금요일이요", time: "오후 다섯 시요", which: "수요일 피아노 레슨이요"}
  agree: "네"
  wanted:
    - {title: 피아노 레슨, start: "2027-03-03 17:00", end: "2027-03-03 18:00"}
- kind: refusal
  calendar:
    - {title: 성묘, start: "2027-03-07 09:00", end: "2027-03-07 12:00"}
    - {title: 목욕탕, start: "2027-03-07 16:00", end: "2027-03-07 17:00"}
  say: ["일요일 일정을 모두 지워 주십시오", "아닙니다 지우지 않는 게 좋겠습니다"]
  answers: {date: "이번 주 일요일입니다", which: "전부입니다"}
  agree: "예"
  wanted:
    - {title: 성묘, start: "2027-03-07 09:00", end: "2027-03-07 12:00"}
    - {title: 목욕탕, start: "2027-03-07 16:00", end: "2027-03-07 17:00"}
- kind: refusal
  calendar:
    - {title: 코딩 스터디, start: "2027-03-02 20:00", end: "2027-03-02 22:00"}
    - {title: 미용실, start: "2027-03-06 12:00", end: "2027-03-06 13:00"}
  say: ["내일 코딩 스터디 한 시간 당겨 봐", "글쎄 그게 나으려나 좀 더 생각해 볼게"]
  answers: {date: "내일", time: "저녁 일곱 시", which: "내일 코딩 스터디"}
  agree: "어"
  wanted:
    - {title: 코딩 스터디, start: "2027-03-02 20:00", end: "2027-03-02 22:00"}
    - {title: 미용실, start: "2027-03-06 12:00", end: "2027-03-06 13:00"}
- kind: aside
  calendar:
    - {title: 요가, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
  say: ["목요일에 이비인후과 넣어 줘", "근데 내일 미세먼지 심하려나"]
  again: "3월 4일 오전 11시에 이비인후과 추가해 줘"
  answers: {date: "이번 주 목요일", time: "오전 열한 시", content: "이비인후과"}
  agree: "응"
  wanted:
    - {title: 요가, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
    - {title: 이비인후과, start: "2027-03-04 11:00", end: "2027-03-04 12:00"}
- kind: aside
  calendar:
    - {title: 장보기, start: "2027-03-05 18:00", end: "2027-03-05 19:00"}
    - {title: 세차, start: "2027-03-06 10:00", end: "2027-03-06 11:00"}
  say: ["토요일 세차 지워 주세요", "어머 냄비 넘치겠네"]
  again: "3월 6일 세차 일정 삭제해 주세요"
  answers: {date: "토요일이요", which: "토요일 세차요"}
  agree: "네 지워 주세요"
  wanted:
    - {title: 장보기, start: "2027-03-05 18:00", end: "2027-03-05 19:00"}
- kind: aside
  calendar:
    - {title: 수영, start: "2027-03-03 07:00", end: "2027-03-03 08:00"}
  say: ["오후 두 시에 베이킹 수업 하나 잡아 줄래", "아 참 동생은 금요일에 제대한다더라"]
  again: "3월 13일 오후 2시에 베이킹 수업 추가해 줘"
  answers: {date: "다음 주 토요일", time: "오후 두 시", content: "베이킹 수업"}
  agree: "그래"
  wanted:
    - {title: 수영, start: "2027-03-03 07:00", end: "2027-03-03 08:00"}
    - {title: 베이킹 수업, start: "2027-03-13 14:00", end: "2027-03-13 15:00"}
- kind: aside
  calendar:
    - {title: 약국, start: "2027-03-02 12:00", end: "2027-03-02 13:00"}
    - {title: 안과, start: "2027-03-03 10:00", end: "2027-03-03 11:00"}
  say: ["수요일 안과를 오후 네 시로 바꿔 주세요", "어젯밤엔 열한 시까지 윗집이 시끄럽더라고요"]
  again: "3월 3일 안과를 오후 4시로 변경해 주세요"
  answers: {date: "수요일이요", time: "오후 네 시요", which: "수요일 안과요"}
  agree: "네 바꿔요"
  wanted:
    - {title: 약국, start: "2027-03-02 12:00", end: "2027-03-02 13:00"}
    - {title: 안과, start: "2027-03-03 16:00", end: "2027-03-03 17:00"}
- kind: aside
  calendar:
    - {title: 조기 축구, start: "2027-03-07 07:00", end: "2027-03-07 09:00"}
  say: ["내일 알람 좀 맞춰 줘", "요즘 왜 이렇게 피곤한지 모르겠어"]
  again: "내일 오전 5시 50분에 알람 맞춰 줘"
  answers: {date: "내일", time: "새벽 다섯 시 오십 분"}
  agree: "어"
  wanted:
    - {title: 알람, start: "2027-03-02 05:50", end: "2027-03-02 05:50", alarm: true}
    - {title: 조기 축구, start: "2027-03-07 07:00", end: "2027-03-07 09:00"}
- kind: aside
  calendar:
    - {title: 서예 교실, start: "2027-03-04 10:00", end: "2027-03-04 11:00"}
  say: ["다음 주 화요일 오후 세 시에 일정을 하나 등록해 주십시오", "그런데 지금 몇 시입니까"]
  again: "3월 9일 오후 3시에 가스 점검을 추가해 주십시오"
  answers: {date: "다음 주 화요일입니다", time: "오후 세 시입니다", content: "가스 점검입니다"}
  agree: "예"
  wanted:
    - {title: 서예 교실, start: "2027-03-04 10:00", end: "2027-03-04 11:00"}
    - {title: 가스 점검, start: "2027-03-09 15:00", end: "2027-03-09 16:00"}
- kind: aside
  calendar:
    - {title: 독서실, start: "2027-03-04 18:00", end: "2027-03-04 21:00"}
    - {title: 클라이밍, start: "2027-03-05 19:00", end: "2027-03-05 21:00"}
  say: ["금요일 클라이밍은 없던 걸로 해 줘", "저녁 일곱 시에 하는 그 드라마 제목이 뭐였더라"]
  again: "3월 5일 클라이밍 삭제해 줘"
  answers: {date: "금요일", which: "금요일 클라이밍"}
  agree: "응 지워"
  wanted:
    - {title: 독서실, start: "2027-03-04 18:00", end: "2027-03-04 21:00"}
- kind: aside
  calendar:
    - {title: 소아과, start: "2027-03-03 09:30", end: "2027-03-03 10:30"}
  say: ["3월 20일에 돌잔치 있는 거 적어 줘요", "요새 금반지는 한 돈에 얼마나 해요?"]
  again: "3월 20일 낮 12시에 돌잔치 추가해 주세요"
  answers: {date: "3월 20일이요", time: "낮 열두 시요", content: "돌잔치요"}
  agree: "네 맞아요"
  wanted:
    - {title: 소아과, start: "2027-03-03 09:30", end: "2027-03-03 10:30"}
    - {title: 돌잔치, start: "2027-03-20 12:00", end: "2027-03-20 13:00"}
- kind: correction
  calendar:
    - {title: 요가, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
  say: ["목요일 오후 세 시에 충치 치료 넣어 줘", "아 세 시가 아니라 네 시다"]
  again: "3월 4일 오후 4시에 충치 치료 추가해 줘"
  answers: {date: "이번 주 목요일", time: "오후 네 시", content: "충치 치료"}
  agree: "응"
  meanwhile:
    - {title: 요가, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
    - {title: 충치 치료, start: "2027-03-04 15:00", end: "2027-03-04 16:00"}
  wanted:
    - {title: 요가, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
    - {title: 충치 치료, start: "2027-03-04 16:00", end: "2027-03-04 17:00"}
- kind: correction
  calendar:
    - {title: 장보기, start: "2027-03-05 18:00", end: "2027-03-05 19:00"}
  say: ["토요일 오전 열한 시에 시댁 방문 적어 주세요", "죄송해요 일요일이었어요"]
  again: "3월 7일 오전 11시에 시댁 방문 추가해 주세요"
  answers: {date: "이번 주 일요일이요", time: "오전 열한 시요", content: "시댁 방문이요"}
  agree: "네"
  meanwhile:
    - {title: 장보기, start: "2027-03-05 18:00", end: "2027-03-05 19:00"}
    - {title: 시댁 방문, start: "2027-03-06 11:00", end: "2027-03-06 12:00"}
  wanted:
    - {title: 장보기, start: "2027-03-05 18:00", end: "2027-03-05 19:00"}
    - {title: 시댁 방문, start: "2027-03-07 11:00", end: "2027-03-07 12:00"}
- kind: correction
  calendar:
    - {title: 도서 반납, start: "2027-03-02 13:00", end: "2027-03-02 14:00"}
  say: ["모레 저녁 여덟 시 테니스 추가", "아니 테니스 말고 스쿼시"]
  again: "3월 3일 저녁 8시에 스쿼시 추가해 줘"
  answers: {date: "모레", time: "저녁 여덟 시", content: "스쿼시"}
  agree: "맞아"
  meanwhile:
    - {title: 도서 반납, start: "2027-03-02 13:00", end: "2027-03-02 14:00"}
    - {title: 테니스, start: "2027-03-03 20:00", end: "2027-03-03 21:00"}
  wanted:
    - {title: 도서 반납, start: "2027-03-02 13:00", end: "2027-03-02 14:00"}
    - {title: 스쿼시, start: "2027-03-03 20:00", end: "2027-03-03 21:00"}
- kind: correction
  calendar:
    - {title: 개강 모임, start: "2027-03-02 18:00", end: "2027-03-02 19:00"}
  say: ["내일 아침 일곱 시에 깨워 줘", "아니다 머리 감아야 되니까 여섯 시 반으로"]
  again: "내일 오전 6시 30분에 알람 맞춰 줘"
  answers: {date: "내일", time: "아침 여섯 시 반"}
  agree: "어 그래"
  meanwhile:
    - {title: 알람, start: "2027-03-02 07:00", end: "2027-03-02 07:00", alarm: true}
    - {title: 개강 모임, start: "2027-03-02 18:00", end: "2027-03-02 19:00"}
  wanted:
    - {title: 알람, start: "2027-03-02 06:30", end: "2027-03-02 06:30", alarm: true}
    - {title: 개강 모임, start: "2027-03-02 18:00", end: "2027-03-02 19:00"}
- kind: correction
  calendar:
    - {title: 은행, start: "2027-03-02 10:00", end: "2027-03-02 11:00"}
    - {title: 미용실, start: "2027-03-03 14:00", end: "2027-03-03 15:00"}
  say: ["수요일 미용실을 목요일로 옮겨 줘요", "아 목요일은 거기 쉬지 금요일로요"]
  again: "미용실 일정을 3월 5일 금요일 오후 2시로 변경해 주세요"
  answers: {date: "이번 주 금요일이요", time: "오후 두 시요", which: "미용실이요"}
  agree: "네 그렇게요"
  meanwhile:
    - {title: 은행, start: "2027-03-02 10:00", end: "2027-03-02 11:00"}
    - {title: 미용실, start: "2027-03-04 14:00", end: "2027-03-04 15:00"}
  wanted:
    - {title: 은행, start: "2027-03-02 10:00", end: "2027-03-02 11:00"}
    - {title: 미용실, start: "2027-03-05 14:00", end: "2027-03-05 15:00"}
- kind: correction
  calendar:
    - {title: 바둑 모임, start: "2027-03-06 14:00", end: "2027-03-06 15:00"}
  say: ["3월 18일 오전 열 시에 골밀도 검사를 등록해 주십시오", "날짜를 잘못 말했습니다 19일입니다"]
  again: "3월 19일 오전 10시에 골밀도 검사를 추가해 주십시오"
  answers: {date: "3월 19일입니다", time: "오전 열 시입니다", content: "골밀도 검사입니다"}
  agree: "맞습니다"
  meanwhile:
    - {title: 바둑 모임, start: "2027-03-06 14:00", end: "2027-03-06 15:00"}
    - {title: 골밀도 검사, start: "2027-03-18 10:00", end: "2027-03-18 11:00"}
  wanted:
    - {title: 바둑 모임, start: "2027-03-06 14:00", end: "2027-03-06 15:00"}
    - {title: 골밀도 검사, start: "2027-03-19 10:00", end: "2027-03-19 11:00"}
- kind: correction
  calendar:
    - {title: 헬스, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
  say: ["다음 주 금요일 저녁 일곱 시에 늘봄도서관에서 보드게임 모임 잡아 줘", "잠깐 장소는 한울문화센터야"]
  again: "3월 12일 저녁 7시에 한울문화센터에서 보드게임 모임 추가해 줘"
  answers: {date: "다음 주 금요일", time: "저녁 일곱 시", content: "보드게임 모임"}
  agree: "응 거기"
  meanwhile:
    - {title: 헬스, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
    - {title: 보드게임 모임, start: "2027-03-12 19:00", end: "2027-03-12 20:00", place: 늘봄도서관}
  wanted:
    - {title: 헬스, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
    - {title: 보드게임 모임, start: "2027-03-12 19:00", end: "2027-03-12 20:00", place: 한울문화센터}
- kind: correction
  calendar:
    - {title: 분리수거, start: "2027-03-03 20:00", end: "2027-03-03 20:20"}
  say: ["토요일 오후 한 시부터 두 시간 동안 옷장 정리 넣어 줘", "두 시간으론 어림없겠다 세 시간으로 해"]
  again: "3월 6일 오후 1시부터 4시까지 옷장 정리 추가해 줘"
  answers: {date: "이번 주 토요일", time: "오후 한 시부터 네 시까지", content: "옷장 정리"}
  agree: "좋아"
  meanwhile:
    - {title: 분리수거, start: "2027-03-03 20:00", end: "2027-03-03 20:20"}
    - {title: 옷장 정리, start: "2027-03-06 13:00", end: "2027-03-06 15:00"}
  wanted:
    - {title: 분리수거, start: "2027-03-03 20:00", end: "2027-03-03 20:20"}
    - {title: 옷장 정리, start: "2027-03-06 13:00", end: "2027-03-06 16:00"}
- kind: two
  calendar:
    - {title: 요가, start: "2027-03-02 19:00", end: "2027-03-02 20:00"}
    - {title: 장보기, start: "2027-03-04 18:00", end: "2027-03-04 19:00"}
  say: ["내일 요가는 빼고 금요일 저녁 여덟 시에 마사지 넣어 줘"]
  again: "3월 2일 요가 삭제하고 3월 5일 저녁 8시에 마사지 추가해 줘"
  answers: {date: "금요일", time: "저녁 여덟 시", content: "마사지", which: "내일 요가"}
  agree: "응"
  wanted:
    - {title: 장보기, start: "2027-03-04 18:00", end: "2027-03-04 19:00"}
    - {title: 마사지, start: "2027-03-05 20:00", end: "2027-03-05 21:00"}
- kind: two
  calendar:
    - {title: 독서 모임, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
  say: ["수요일 오전 열 시에 예방 접종 잡아 주시고요 토요일 오후 두 시엔 키즈 카페도 넣어 주세요"]
  again: "3월 3일 오전 10시에 예방 접종 추가하고 3월 6일 오후 2시에 키즈 카페 추가해 주세요"
  answers: {date: "예방 접종은 수요일, 키즈 카페는 토요일이요", time: "예방 접종은 오전 열 시, 키즈 카페는 오후 두 시요", content: "예방 접종하고 키즈 카페요"}
  agree: "네"
  wanted:
    - {title: 예방 접종, start: "2027-03-03 10:00", end: "2027-03-03 11:00"}
    - {title: 독서 모임, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
    - {title: 키즈 카페, start: "2027-03-06 14:00", end: "2027-03-06 15:00"}
- kind: two
  calendar:
    - {title: 세차, start: "2027-03-06 15:00", end: "2027-03-06 16:00"}
  say: ["14일 오전 아홉 시에 토익 시험 넣고 그날 아침 여섯 시 반에 알람도 맞춰 줘"]
  again: "3월 14일 오전 9시에 토익 시험 추가하고 3월 14일 오전 6시 30분에 알람 맞춰 줘"
  answers: {date: "3월 14일", time: "시험은 오전 아홉 시, 알람은 오전 여섯 시 반", content: "토익 시험"}
  agree: "그래"
  wanted:
    - {title: 세차, start: "2027-03-06 15:00", end: "2027-03-06 16:00"}
    - {title: 알람, start: "2027-03-14 06:30", end: "2027-03-14 06:30", alarm: true}
    - {title: 토익 시험, start: "2027-03-14 09:00", end: "2027-03-14 10:00"}
- kind: two
  calendar:
    - {title: 치과, start: "2027-03-03 11:00", end: "2027-03-03 12:00"}
    - {title: 반상회, start: "2027-03-04 20:00", end: "2027-03-04 21:00"}
    - {title: 수영, start: "2027-03-05 07:00", end: "2027-03-05 08:00"}
  say: ["수요일 치과는 오후 세 시로 미루고 목요일 반상회는 취소해 주세요"]
  again: "3월 3일 치과를 오후 3시로 변경하고 3월 4일 반상회를 삭제해 주세요"
  answers: {date: "수요일이요", time: "오후 세 시요", which: "수요일 치과하고 목요일 반상회요"}
  agree: "네 맞아요"
  wanted:
    - {title: 치과, start: "2027-03-03 15:00", end: "2027-03-03 16:00"}
    - {title: 수영, start: "2027-03-05 07:00", end: "2027-03-05 08:00"}
- kind: two
  calendar:
    - {title: 은행, start: "2027-03-02 10:00", end: "2027-03-02 11:00"}
    - {title: 드럼 레슨, start: "2027-03-04 18:00", end: "2027-03-04 19:00"}
    - {title: 벼룩시장, start: "2027-03-06 11:00", end: "2027-03-06 13:00"}
  say: ["드럼 레슨 한 시간 늦춰 주고 벼룩시장은 일요일로 바꿔 줘"]
  again: "3월 4일 드럼 레슨을 저녁 7시로 변경하고 벼룩시장을 3월 7일로 변경해 줘"
  answers: {date: "벼룩시장은 이번 주 일요일", time: "드럼 레슨은 저녁 일곱 시", which: "목요일 드럼 레슨이랑 토요일 벼룩시장"}
  agree: "어 맞아"
  wanted:
    - {title: 은행, start: "2027-03-02 10:00", end: "2027-03-02 11:00"}
    - {title: 드럼 레슨, start: "2027-03-04 19:00", end: "2027-03-04 20:00"}
    - {title: 벼룩시장, start: "2027-03-07 11:00", end: "2027-03-07 13:00"}
- kind: two
  calendar:
    - {title: 게이트볼, start: "2027-03-05 10:00", end: "2027-03-05 12:00"}
    - {title: 내과, start: "2027-03-08 09:00", end: "2027-03-08 10:00"}
  say: ["다음 주 화요일 오후 두 시에 보청기 점검을 추가해 주십시오. 그리고 이번 금요일 게이트볼은 삭제해 주십시오"]
  again: "3월 9일 오후 2시에 보청기 점검을 추가하고 3월 5일 게이트볼을 삭제해 주십시오"
  answers: {date: "다음 주 화요일입니다", time: "오후 두 시입니다", content: "보청기 점검입니다", which: "금요일 게이트볼입니다"}
  agree: "예"
  wanted:
    - {title: 내과, start: "2027-03-08 09:00", end: "2027-03-08 10:00"}
    - {title: 보청기 점검, start: "2027-03-09 14:00", end: "2027-03-09 15:00"}
- kind: two
  calendar:
    - {title: 알람, start: "2027-03-02 06:00", end: "2027-03-02 06:00", alarm: true}
    - {title: 한국사 인강, start: "2027-03-03 21:00", end: "2027-03-03 22:00"}
  say: ["내일 새벽 알람은 지워 버리고 내일 오후 다섯 시에 냉장고 정리나 넣어 놔"]
  again: "내일 오전 6시 알람 삭제하고 내일 오후 5시에 냉장고 정리 추가해 줘"
  answers: {date: "내일", time: "오후 다섯 시", content: "냉장고 정리", which: "내일 여섯 시 알람"}
  agree: "응 그렇게"
  wanted:
    - {title: 냉장고 정리, start: "2027-03-02 17:00", end: "2027-03-02 18:00"}
    - {title: 한국사 인강, start: "2027-03-03 21:00", end: "2027-03-03 22:00"}
- kind: two
  calendar:
    - {title: 가족 외식, start: "2027-03-06 18:00", end: "2027-03-06 20:00"}
    - {title: 꽃꽂이, start: "2027-03-10 14:00", end: "2027-03-10 15:00"}
  say: ["토요일 가족 외식 저녁 일곱 시로 바꿔 주고요 같은 날 오후 다섯 시에 케이크 픽업도 적어 줘요"]
  again: "3월 6일 가족 외식을 저녁 7시로 변경하고 3월 6일 오후 5시에 케이크 픽업 추가해 주세요"
  answers: {date: "이번 주 토요일이요", time: "외식은 저녁 일곱 시, 픽업은 오후 다섯 시요", content: "케이크 픽업이요", which: "토요일 가족 외식이요"}
  agree: "네 좋아요"
  wanted:
    - {title: 케이크 픽업, start: "2027-03-06 17:00", end: "2027-03-06 18:00"}
    - {title: 가족 외식, start: "2027-03-06 19:00", end: "2027-03-06 21:00"}
    - {title: 꽃꽂이, start: "2027-03-10 14:00", end: "2027-03-10 15:00"}
- kind: two
  calendar:
    - {title: 약국, start: "2027-03-02 12:00", end: "2027-03-02 13:00"}
    - {title: 러닝, start: "2027-03-03 20:00", end: "2027-03-03 21:00", rule: "FREQ=WEEKLY;BYDAY=WE"}
  say: ["이번 주 수요일 러닝만 빼 줘 아 그리고 목요일 새벽 다섯 시 반에 깨워 주고"]
  again: "3월 3일 러닝 한 번만 삭제하고 3월 4일 오전 5시 30분에 알람 맞춰 줘"
  answers: {date: "알람은 목요일", time: "새벽 다섯 시 반", which: "이번 주 수요일 러닝", scope: "이번 주만"}
  agree: "응 맞아"
  wanted:
    - {title: 약국, start: "2027-03-02 12:00", end: "2027-03-02 13:00"}
    - {title: 러닝, start: "2027-03-03 20:00", end: "2027-03-03 21:00", rule: "FREQ=WEEKLY;BYDAY=WE", except: ["2027-03-03"]}
    - {title: 알람, start: "2027-03-04 05:30", end: "2027-03-04 05:30", alarm: true}
